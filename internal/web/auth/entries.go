package auth

import (
	"regexp"
	"slices"
	"strings"
)

// An entry of --viewers or --admins is an e-mail address, an @domain, or a GitHub name with one of these prefixes.
const (
	orgPrefix  = "org:"
	teamPrefix = "team:"
	userPrefix = "user:"
)

var (
	addressEntry = regexp.MustCompile(`^[^@*;:\s]*@[^@*;:\s]+$`)
	githubEntry  = regexp.MustCompile(`^((` + orgPrefix + `|` + userPrefix + `)[\w-]+|` + teamPrefix + `[\w-]+/[\w-]+)$`)
)

// isGroupEntry reports whether an entry names a GitHub organization or team.
func isGroupEntry(entry string) bool {
	return strings.HasPrefix(entry, orgPrefix) || strings.HasPrefix(entry, teamPrefix)
}

// entriesOf gives the entries of Viewer or Admin, trimmed and in lower case.
func (a Access) entriesOf(role Role) (entries []string) {
	for _, entry := range map[Role][]string{Viewer: a.Viewers, Admin: a.Admins}[role] {
		entries = append(entries, foldASCII(strings.TrimSpace(entry)))
	}
	return entries
}

func (a Access) entries() []string { return slices.Concat(a.entriesOf(Viewer), a.entriesOf(Admin)) }

// roleOf gives the highest role that has one of the entries.
func (a Access) roleOf(entries ...string) Role {
	for _, role := range []Role{Admin, Viewer} {
		if slices.ContainsFunc(a.entriesOf(role), func(listed string) bool { return slices.Contains(entries, listed) }) {
			return role
		}
	}
	return Stranger
}

// addressEntries gives the entries that would admit an e-mail address. Other text has none, so it cannot pass for a GitHub name.
func addressEntries(email string) []string {
	if !addressEntry.MatchString(email) {
		return nil
	}
	return []string{foldASCII(email), domainOf(foldASCII(email))}
}

// domainOf includes the @.
func domainOf(email string) string {
	_, domain, _ := strings.Cut(email, "@")
	return "@" + domain
}

// foldASCII leaves other letters alone: Unicode would make the Kelvin sign of a look-alike address into a k.
func foldASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
