package fakehub

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Faults say how a Hub misbehaves. The zero value is GitHub on a good day.
type Faults struct {
	// Rate is the share of requests, 0 to 1, that fail in one of Shapes (AllShapes if empty).
	Rate   float64
	Shapes []Shape
	Seed   uint64
	// Next scripts the coming requests, one shape each, before Rate applies. "" is a good answer.
	Next []Shape
	// RetryAfter is the wait that injected limits ask for, in whole seconds; 0 asks for none.
	RetryAfter time.Duration
	// OmitRetryAfter leaves the header off secondary limits.
	OmitRetryAfter bool
	Latency        time.Duration

	// TimelineParents is how many timelines a query gets whole (40 by default).
	// Later ones lose their second half, with no sign of it.
	TimelineParents int
	// MaxRows, when set, is how many list elements an answer may hold before it times out with 502.
	MaxRows int

	// CapReleases lists and counts only a repository's newest 1,000 releases.
	CapReleases bool
	// ListedAt gives items, by id, a place in UPDATED_AT order other than their own time's.
	ListedAt map[string]time.Time
	// TiesKeepOrder lists items with the same update time by rising id, whichever direction is asked for.
	TiesKeepOrder bool
	// DateSkew is added to the Date header, and to no other time.
	DateSkew time.Duration
	// OtherIDForm gives the ids that start with one of these prefixes in another form. Both forms work as input.
	OtherIDForm []string

	// Scopes are the token's scopes; nil grants all. A field that needs another fails the whole query.
	Scopes []string
	// Forbidden and Hidden name repositories, by id or "owner/name". A forbidden one is
	// null with a SAML error; a hidden one is NOT_FOUND and absent from lists. Hidden takes a board's id too.
	Forbidden, Hidden []string
	// OutsideAllowList names repositories and organizations that an IP allow list refuses.
	OutsideAllowList []string
	// These refuse their fields one by one, as for an App that lacks the permission.
	TeamsForbidden, MembersForbidden, BoardsForbidden bool
	// Outsider is a token from outside every organization, which sees no teams and gets no error.
	Outsider bool
	// TimeoutIDs time out every query that asks for them by id.
	TimeoutIDs []string
	// BrokenIDs, when asked for by id, fail in their body and their paged connections.
	BrokenIDs []string
	// NullIDs are null in every list, with no error. RefusedIDs are refused there, as for a missing permission.
	NullIDs, RefusedIDs []string
	// BrokenTimelines name items whose timeline fails every query that reads it.
	BrokenTimelines []string
	// ContentsForbidden refuses branches, releases and commits, a pull request's row by row.
	ContentsForbidden bool
	// NoClosedAt gives every issue and pull request a null closedAt.
	NoClosedAt bool
	// UnstableSearch shifts the order between a search's pages, so that they repeat some rows and drop others.
	UnstableSearch bool
	// FailingSearch fails every search whose text holds it.
	FailingSearch string
	// RESTForbidden refuses every REST call. Of the other faults, only Hidden touches all of REST.
	// Those that refuse a repository, and the failures of Rate and Next, touch its Actions too.
	RESTForbidden bool
	// These are a token without the permission. Fine-grained personal tokens never have that for checks.
	DeploymentsForbidden, ActionsForbidden, ChecksForbidden, DiscussionsForbidden bool
	// MaxFilteredRuns and MaxRuns, when set, stand for the 1,000 runs that a list gives with a filter, and the 40,000 without.
	MaxFilteredRuns, MaxRuns int
	// OldEnterprise has no rate limits, issue types, sub-issues, dependencies, duplicateOf,
	// closedByPullRequestsReferences, board events, archivedStates or multi-select fields.
	OldEnterprise bool
	// OmitIdentity leaves the token's scopes and the server's version off GraphQL answers, as a proxy may.
	OmitIdentity bool

	// OnRequest runs before each answer, outside the hub's lock: it may block, or call Edit or SetFaults.
	OnRequest func(Request)
}

// Shape is one way in which a request fails.
type Shape string

// The passing failures that GitHub is known for.
const (
	BadGatewayHTML     Shape = "502 from nginx"
	Timeout502         Shape = "502 with an error"
	Timeout502String   Shape = "502 with data as a string"
	Timeout200         Shape = "200 with a timeout error"
	GatewayTimeout     Shape = "504 with a message"
	ValidationTimeout  Shape = "timeout on validation"
	EmptyBody          Shape = "empty body"
	TruncatedJSON      Shape = "JSON cut off"
	BrokenBody         Shape = "connection lost in the body"
	DroppedConnection  Shape = "connection lost before the answer"
	ResourceLimits     Shape = "null nodes past the resource limit"
	ServiceUnavailable Shape = "errors in nested fields"
	RateLimit          Shape = "primary limit, newer spelling"
	RateLimited        Shape = "primary limit, older spelling"
	Secondary403       Shape = "secondary limit as 403"
	Secondary429       Shape = "secondary limit as 429"
	Secondary200       Shape = "secondary limit as 200"
	StrayUnauthorized  Shape = "401 for a good token"
)

// AllShapes lists every shape.
func AllShapes() []Shape {
	return []Shape{
		BadGatewayHTML, Timeout502, Timeout502String, Timeout200, GatewayTimeout, ValidationTimeout,
		EmptyBody, TruncatedJSON, BrokenBody, DroppedConnection, ResourceLimits, ServiceUnavailable,
		RateLimit, RateLimited, Secondary403, Secondary429, Secondary200, StrayUnauthorized,
	}
}

func (h *Hub) nextShape() Shape {
	f := &h.faults
	if len(f.Next) > 0 {
		shape := f.Next[0]
		f.Next = f.Next[1:]
		return shape
	}
	if h.dice.Float64() >= f.Rate {
		return ""
	}
	shapes := f.Shapes
	if len(shapes) == 0 {
		shapes = AllShapes()
	}
	return shapes[h.dice.IntN(len(shapes))]
}

// refusal answers for the shapes in which the query is never run.
func (h *Hub) refusal(shape Shape) (reply, bool) {
	switch shape {
	case BadGatewayHTML:
		page := "<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body>\r\n<center><h1>502 Bad Gateway</h1></center>\r\n<hr><center>nginx</center>\r\n</body>\r\n</html>\r\n"
		return reply{status: http.StatusBadGateway, header: map[string]string{"Content-Type": "text/html"}, body: []byte(page)}, true
	case Timeout502:
		return timeoutReply(http.StatusBadGateway, "null"), true
	case Timeout502String:
		return timeoutReply(http.StatusBadGateway, `"null"`), true
	case Timeout200:
		return timeoutReply(http.StatusOK, "null"), true
	case GatewayTimeout:
		return messageReply(http.StatusGatewayTimeout, "We couldn't respond to your request in time. Sorry about that. Please try resubmitting your request and contact us if the problem persists."), true
	case ValidationTimeout:
		return errorReply(failure("", "Timeout on validation of query")), true
	case DroppedConnection:
		return reply{}, true
	case RateLimit, RateLimited:
		r := errorReply(primaryLimitError(shape))
		r.header = quota{h.options.Limit, h.options.Limit, h.now().Add(h.faults.RetryAfter)}.headers()
		return r, true
	case Secondary403:
		return h.secondaryLimit(http.StatusForbidden), true
	case Secondary429:
		return h.secondaryLimit(http.StatusTooManyRequests), true
	case Secondary200:
		return h.secondaryLimit(http.StatusOK), true
	case StrayUnauthorized:
		return badCredentials(), true
	default:
		return reply{}, false
	}
}

// damage spoils an answer on its way out.
func damage(r reply, shape Shape) reply {
	switch shape {
	case EmptyBody:
		r.body = nil
	case TruncatedJSON:
		r.body = r.body[:len(r.body)/2]
	default:
		r.cut = shape == BrokenBody
	}
	return r
}

func timeoutReply(status int, data string) reply {
	const message = "Something went wrong while executing your query. This may be the result of a timeout, or it could be a GitHub bug. Please include `0000:FAKE` when reporting this issue."
	return reply{status: status, body: fmt.Appendf(nil, `{"data":%s,"errors":[{"message":%q}]}`, data, message)}
}

func primaryLimitError(spelling Shape) *apiError {
	if spelling == RateLimited {
		return failure("RATE_LIMITED", "API rate limit exceeded for user ID 1.")
	}
	return &apiError{Type: "RATE_LIMIT", Code: "graphql_rate_limit", Message: "API rate limit already exceeded for user ID 1."}
}

func (h *Hub) secondaryLimit(status int) reply {
	const message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
	r := errorReply(failure("", message))
	if status != http.StatusOK {
		r = reply{status: status, body: encode(map[string]string{
			"message":           message,
			"documentation_url": "https://docs.github.com/graphql/overview/rate-limits-and-node-limits-for-the-graphql-api#secondary-rate-limits",
		})}
	}
	if !h.faults.OmitRetryAfter {
		r.header = map[string]string{"Retry-After": strconv.Itoa(int(h.faults.RetryAfter / time.Second))}
	}
	return r
}

func badCredentials() reply {
	r := messageReply(http.StatusUnauthorized, "Bad credentials")
	r.header = map[string]string{"X-Ratelimit-Limit": "0", "X-Ratelimit-Remaining": "0"}
	return r
}

func names(list []string, r *world.Repository) bool {
	return r != nil && slices.ContainsFunc(list, func(name string) bool {
		return name == r.ID || strings.EqualFold(name, r.FullName())
	})
}

func (f *Faults) hides(object any) bool {
	if isNull(object) {
		return false
	}
	b := boardOf(object)
	return names(f.Hidden, repositoryOf(object)) || b != nil && slices.Contains(f.Hidden, b.ID)
}

// forbids returns the error that stands in for an object the token may not read.
func (f *Faults) forbids(object any) *apiError {
	if _, isTeam := object.(*world.Team); isTeam && f.TeamsForbidden || f.BoardsForbidden && boardOf(object) != nil {
		return notForApps()
	}
	org, isOrganization := object.(*world.Organization)
	if names(f.OutsideAllowList, repositoryOf(object)) || isOrganization && org != nil && slices.Contains(f.OutsideAllowList, org.Login) {
		return failure("FORBIDDEN", "Although you appear to have the correct authorization credentials, the organization has an "+
			"IP allow list enabled, and your IP address is not permitted to access this resource.")
	}
	if f.lacksPermissionFor(object) {
		return notForApps()
	}
	if names(f.Forbidden, repositoryOf(object)) {
		return failure("FORBIDDEN", "Resource protected by organization SAML enforcement. You must grant your Personal Access token access to this organization.").
			with(map[string]any{"saml_failure": true})
	}
	return nil
}

func (f *Faults) lacksPermissionFor(object any) bool {
	switch object.(type) {
	case *world.Commit:
		return f.ContentsForbidden
	case *world.Deployment:
		return f.DeploymentsForbidden
	case *world.Discussion, *world.DiscussionComment:
		return f.DiscussionsForbidden
	case *world.Workflow, *world.Run:
		return f.ActionsForbidden
	case *world.CheckSuite, *world.Job:
		return f.ChecksForbidden
	}
	return false
}

func notForApps() *apiError {
	return failure("FORBIDDEN", "Resource not accessible by integration").with(map[string]any{"saml_failure": false})
}
