package github

import "strings"

// AllowListRemedy is what to do when an organization's IP allow list refuses a request. No token or permission helps.
const AllowListRemedy = "add this machine's public address to the organization's IP allow list, or run from an allowed address"

// MentionsAllowList reports whether a refusal's message blames an IP allow list. GitHub gives no other sign of it.
func MentionsAllowList(message string) bool { return strings.Contains(message, "IP allow list") }

// Explained gives the message, with the remedy if it is an IP allow list's refusal.
func (e GraphQLError) Explained() string {
	if MentionsAllowList(e.Message) {
		return e.Message + " (" + AllowListRemedy + ")"
	}
	return e.Message
}
