package commits

import (
	"regexp"
	"slices"
	"strings"
)

// coauthorTrailer may stand anywhere in a message, and be indented: a squash joins the messages of many commits.
var coauthorTrailer = regexp.MustCompile(`(?im)^[ \t]*co-authored-by[ \t]*:[^<>\n]*<[ \t]*([^<>\s]+@[^<>\s]+)[ \t]*>`)

// coauthorEmails gives the addresses in a message's Co-authored-by trailers, in lower case and each once.
// GitHub's own list of a commit's authors is a connection, and so would be charged for each commit.
func coauthorEmails(message string) []string {
	emails := []string{}
	for _, match := range coauthorTrailer.FindAllStringSubmatch(message, -1) {
		emails = append(emails, strings.ToLower(match[1]))
	}
	slices.Sort(emails)
	return slices.Compact(emails)
}
