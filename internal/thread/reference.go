package thread

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// reference names a thread. Its repository may lack the owner, or be empty. Only a URL gives a host.
type reference struct {
	host, repository string
	number           int64
}

var (
	shortForm = regexp.MustCompile(`^(?:((?:[\w.-]+/)?[\w.-]+)?#)?(\d{1,18})$`)
	// The address may go on, as in /pull/12/files.
	threadPath = regexp.MustCompile(`(?i)^/([\w.-]+/[\w.-]+)/(?:pulls?|issues|discussions)/(\d{1,18})(?:$|[/.])`)
	// An organization's discussions are stored in one of its repositories, which their address does not name.
	organizationPath = regexp.MustCompile(`(?i)^orgs/([\w.-]+)$`)
)

func parseReference(typed string) (ref reference, err error) {
	text := strings.Trim(strings.TrimSpace(typed), "<>")
	parts := shortForm.FindStringSubmatch(text)
	if parts == nil {
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		if address, err := url.Parse(text); err == nil {
			ref.host, parts = plainHost(address), threadPath.FindStringSubmatch(address.Path)
		}
	}
	if parts == nil {
		return ref, usage.Errorf("%.80q names no pull request, issue or discussion: give owner/name#12, or its URL", typed)
	}
	ref.repository = organizationPath.ReplaceAllString(parts[1], "$1/*")
	ref.number, err = strconv.ParseInt(parts[2], 10, 64)
	return ref, err
}

func plainHost(address *url.URL) string {
	return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www.")
}

// admits reports whether a stored thread with the right repository and number can be the one that is meant.
func (ref reference) admits(storedURL string) bool {
	address, err := url.Parse(storedURL)
	if ref.host == "" || err != nil || address.Host == "" {
		return true
	}
	isOfOrganization := strings.HasSuffix(ref.repository, "/*")
	return plainHost(address) == ref.host && (!isOfOrganization || strings.HasPrefix(address.Path, "/orgs/"))
}

func (ref reference) String() string { return ref.repository + "#" + strconv.FormatInt(ref.number, 10) }
