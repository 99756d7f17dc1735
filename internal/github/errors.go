package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Error kinds, for errors.Is. The errors that wrap them add cause and remedy.
var (
	// ErrNoToken means that no source of credentials had any.
	ErrNoToken = errors.New("no GitHub token")
	// ErrBadToken means that the credentials are malformed or were rejected.
	ErrBadToken = errors.New("bad GitHub credentials")
	// ErrTooHeavy asks the sender of a Shrinkable request for a smaller one.
	ErrTooHeavy = errors.New("the query is too heavy for GitHub")
	// ErrUnavailable means that every attempt failed; a later run may succeed.
	ErrUnavailable = errors.New("GitHub is unavailable")
	// ErrUnreachable means that the host has never answered this client.
	ErrUnreachable = errors.New("cannot reach GitHub")
)

// ScopeError is a query refused whole because the token lacks a scope.
type ScopeError struct {
	// Scopes holds, for each error, the first scope that it names.
	Scopes []string
	// Under is the Identity.ScopeList of the answer that refused.
	Under string
}

func (e *ScopeError) Error() string {
	scopes := strings.Join(distinct(e.Scopes), ",")
	if scopes == "" {
		return "the token lacks a scope that the query needs: review it in GitHub's token settings"
	}
	return fmt.Sprintf("the token lacks the scope %s: add it to the token, or run `gh auth refresh -s %[1]s`", scopes)
}

// SchemaError is a query refused whole because the server, probably an older
// one, does not know a field, type, argument or enum value in it.
type SchemaError struct {
	Errors []GraphQLError
	// Under is the Identity.Version of the answer that refused.
	Under string
}

func (e *SchemaError) Error() string {
	return "this GitHub server does not know part of the query: " + summarize(e.Errors)
}

// RefusedError is a refusal that asking again would not change.
type RefusedError struct {
	Status  int
	Message string
	// SAML is set when the token needs authorizing for an organization's single sign-on.
	SAML bool
}

func (e *RefusedError) Error() string {
	text := fmt.Sprintf("GitHub refused the request (HTTP %d): %s", e.Status, e.Message)
	switch {
	case e.SAML:
		return text + " (authorize the token for the organization's single sign-on)"
	case MentionsAllowList(e.Message):
		return text + " (" + AllowListRemedy + ")"
	case strings.Contains(e.Message, "personal access token (classic)"):
		return text + " (use a fine-grained token or a GitHub App)"
	}
	return text
}

// ResourceSecondary is the Resource of a QuotaError for a secondary limit.
const ResourceSecondary = "secondary"

// QuotaError is a rate limit that the client did not wait out, because of
// NoWait or because the limit outlasted every wait.
type QuotaError struct {
	// Resource is "graphql", "core", "search" or ResourceSecondary.
	Resource string
	// Reset is on GitHub's clock.
	Reset time.Time
}

func (e *QuotaError) Error() string {
	reset := e.Reset.UTC().Format(time.RFC3339)
	if e.Resource == ResourceSecondary {
		return "GitHub's secondary rate limit is in force: run again after " + reset + ", perhaps with a lower --concurrency"
	}
	return fmt.Sprintf("the %s quota is used up and resets at %s: run again then", quotaName(e.Resource), reset)
}

func summarize(errs []GraphQLError) string {
	const shown = 3
	messages := make([]string, len(errs))
	for i, e := range errs {
		messages[i] = e.Message
	}
	messages = distinct(messages)
	if len(messages) > shown {
		messages = append(messages[:shown], fmt.Sprintf("and %d more", len(messages)-shown))
	}
	return strings.Join(messages, "; ")
}

func distinct(values []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

func describeStatus(status int, message string) string {
	return fmt.Sprintf("HTTP %d: %s", status, cmp.Or(message, http.StatusText(status)))
}

// printable makes a server's words fit for a terminal, a log or the warehouse:
// one bounded line, without the token, which a proxy may have echoed.
func printable(text, token string) string {
	const shortestSecret, longestMessage = 8, 1000
	if len(token) >= shortestSecret {
		text = strings.ReplaceAll(text, token, "[token]")
	}
	return fmt.Sprintf("%.*s", longestMessage, termtext.Line(text))
}
