package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// failureKind says what can be done about a failed attempt.
type failureKind int

const (
	kindFatal        failureKind = iota // nothing
	kindTransient                       // repeat it: its size is not the cause
	kindServerFault                     // repeat it, then suspect its size
	kindTooHeavy                        // shrink it, or else repeat it
	kindOversized                       // shrink it, or else give up
	kindUnauthorized                    // repeat it once
	kindPrimary                         // wait for the quota's reset
	kindSecondary                       // pause everything
)

type failure struct {
	kind failureKind
	err  error
	// retryAfter is the pause that the server asked for, or nil.
	retryAfter *time.Duration
	// quotaWasFull marks a primary refusal although nothing had been spent.
	quotaWasFull bool
}

func (f *failure) isLimit() bool { return f.kind == kindPrimary || f.kind == kindSecondary }

func fatal(err error) *failure { return &failure{kind: kindFatal, err: err} }

func fail(kind failureKind, format string, args ...any) *failure {
	return &failure{kind: kind, err: fmt.Errorf(format, args...)}
}

func (a *answer) fail(kind failureKind, message string) *failure {
	failed := fail(kind, "%s", describeStatus(a.status, message))
	failed.retryAfter = a.retryAfter()
	return failed
}

// retryAfter gives the wait that the server asks for. One beyond longestWait is taken for a mistake, and the usual pauses apply.
func (a *answer) retryAfter() *time.Duration {
	value := a.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil && seconds <= uint64(longestWait.Seconds()) {
		return new(time.Duration(seconds) * time.Second)
	}
	if date, err := http.ParseTime(value); err == nil && date.Sub(a.arrived.server) <= longestWait {
		return new(max(0, date.Sub(a.arrived.server)))
	}
	return nil
}

// envelope is every JSON shape in which GitHub answers a query or reports an error.
type envelope struct {
	Data             rootFields  `json:"data"`
	Errors           []wireError `json:"errors"`
	Message          string      `json:"message"`
	DocumentationURL string      `json:"documentation_url"`
}

// classifyStatus gives the failure for an answer whose status is not a success.
func classifyStatus(got *answer) *failure {
	var body envelope
	_ = json.Unmarshal(got.body, &body) // proxies send HTML; the status then decides alone
	errs := got.graphQLErrors(body.Errors)
	message := strings.Join(distinct([]string{got.printable(body.Message), summarize(errs)}), ": ")

	status := got.status
	isServerError := status >= http.StatusInternalServerError || status == http.StatusRequestTimeout
	switch {
	case status == http.StatusUnauthorized:
		return got.fail(kindUnauthorized, message)
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout, isServerError && isTimeout(message):
		return got.fail(kindTooHeavy, message)
	case isServerError:
		return got.fail(kindServerFault, message)
	case status == http.StatusForbidden || status == http.StatusTooManyRequests:
		if kind, limited := limitInBody(body, errs); limited {
			return got.fail(kind, message)
		}
		// A permanent 403 can happen to take the last unit, but then it says why.
		if got.header.Get("X-Ratelimit-Remaining") == "0" && (message == "" || status == http.StatusTooManyRequests) {
			return got.fail(kindPrimary, message)
		}
		if status == http.StatusTooManyRequests || got.header.Get("Retry-After") != "" {
			return got.fail(kindSecondary, message)
		}
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		message = fmt.Sprintf("redirected to %q, which is not followed; check --api-url", got.printable(got.header.Get("Location")))
	}
	return fatal(&RefusedError{
		Status:  got.status,
		Message: cmp.Or(message, http.StatusText(got.status)),
		SAML:    strings.HasPrefix(got.header.Get("X-GitHub-SSO"), "required") || mentionsSAML(message),
	})
}

// limitInBody looks for secondary limits first: they can have the same error type as a primary limit.
func limitInBody(body envelope, errs []GraphQLError) (kind failureKind, limited bool) {
	if strings.HasSuffix(body.DocumentationURL, "secondary-rate-limits") || strings.HasSuffix(body.DocumentationURL, "abuse-rate-limits") {
		return kindSecondary, true
	}
	for _, e := range append([]GraphQLError{{Message: body.Message}}, errs...) {
		message := strings.ToLower(e.Message)
		switch {
		case e.Type == "NOT_FOUND": // quotes the caller's own text
		case strings.Contains(message, "secondary rate") || strings.Contains(message, "abuse detection"):
			return kindSecondary, true
		case e.Type == "RATE_LIMIT" || e.Type == "RATE_LIMITED" || e.Code == "graphql_rate_limit" || strings.HasPrefix(message, "api rate limit"):
			limited = true
		}
	}
	return kindPrimary, limited
}

func isTimeout(message string) bool {
	return strings.Contains(message, "Something went wrong while executing your query") ||
		strings.Contains(message, "Timeout on validation of query") ||
		strings.Contains(message, "respond to your request in time")
}

func mentionsSAML(message string) bool { return strings.Contains(message, "SAML enforcement") }
