package mirror

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Name is an owner's login, or a repository as owner/name, in any letter case.
type Name string

// IsRepository tells a repository from an owner.
func (n Name) IsRepository() bool { return strings.Contains(string(n), "/") }

// Contains reports whether other is this name, or a repository of this owner.
func (n Name) Contains(other Name) bool {
	owner, _, _ := strings.Cut(string(other), "/")
	return n.is(string(other)) || n.is(owner)
}

func (n Name) is(other string) bool { return strings.EqualFold(string(n), other) }

var (
	// Managed accounts have an underscore, which other logins cannot.
	loginPattern      = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}$`)
	repositoryPattern = regexp.MustCompile(`^[\w.-]{1,100}$`)
	sshRemote         = regexp.MustCompile(`^[\w-]+@([\w.-]+):`)
)

// ParseName reads a target as typed or pasted. host is the GitHub in use: a URL on another
// one is refused, since the same name there would be somebody else. An empty host allows any.
func ParseName(text, host string) (Name, error) {
	path := strings.TrimSpace(text)
	path = sshRemote.ReplaceAllString(path, "ssh://$1/")
	if first, _, hasPath := strings.Cut(path, "/"); hasPath && strings.Contains(first, ".") {
		path = "https://" + path // no login has a dot
	}
	isURL := strings.Contains(path, "://")
	if isURL {
		address, err := url.Parse(path)
		if err != nil {
			return "", fmt.Errorf("a target is not a valid URL: %s", targetForms)
		}
		if theirs := strings.TrimPrefix(strings.ToLower(address.Hostname()), "www."); host != "" && theirs != host {
			return "", fmt.Errorf("a target is on %.80q, but hubtally is set to %s: set GH_HOST or --api-url, with a warehouse of its own", theirs, host)
		}
		path = address.Path
	}
	parts := strings.Split(strings.Trim(strings.TrimPrefix(path, "@"), "/"), "/")
	switch {
	case isURL && len(parts) > 1 && (parts[0] == "orgs" || parts[0] == "users"):
		parts = parts[1:2]
	case isURL && len(parts) > 2:
		parts = parts[:2] // a page inside the repository
	}
	valid := len(parts) <= 2 && loginPattern.MatchString(parts[0])
	if valid && len(parts) == 2 {
		parts[1] = strings.TrimSuffix(parts[1], ".git")
		valid = repositoryPattern.MatchString(parts[1]) && parts[1] != "." && parts[1] != ".." && !strings.HasSuffix(parts[1], ".git")
	}
	if !valid {
		return "", fmt.Errorf("%.80q is not a target: %s", path, targetForms)
	}
	return Name(strings.Join(parts, "/")), nil
}

const targetForms = "use OWNER, OWNER/REPOSITORY or the URL of either"

// The kinds of target, in GitHub's spelling. An owner that GitHub never showed is taken for an organization.
const (
	organizationKind = "Organization"
	repositoryKind   = "Repository"
)

// target is a row of the targets table.
type target struct {
	ID   string `db:"id,null"`
	Name string `db:"name"`
	Kind string `db:"kind"`
	Options
}
