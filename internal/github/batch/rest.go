package batch

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
)

// Call is one REST request, for what GraphQL does not have. It shares the queue's concurrency with the asks.
type Call struct {
	github.RESTRequest
	// Urgent calls go first. It is for those that finish something held in memory.
	Urgent bool
	// Done receives the response, or the reason why this call failed, on the same terms as an ask's Done.
	Done func(*github.RESTResponse, error) error
}

// Get queues a call.
func (q *Queue) Get(call Call) {
	lane := normalLane
	if call.Urgent {
		lane = urgentLane
	}
	q.calls[lane] = append(q.calls[lane], &call)
}

func (q *Queue) hasCalls() bool { return len(q.calls[urgentLane])+len(q.calls[normalLane]) > 0 }

// sendCall sends the next call, of which there must be one.
func (q *Queue) sendCall(ctx context.Context, outcomes chan<- outcome) {
	lane := slices.IndexFunc(q.calls[:], func(calls []*Call) bool { return len(calls) > 0 })
	call := q.calls[lane][0]
	q.calls[lane][0] = nil
	q.calls[lane] = q.calls[lane][1:]
	q.inFlight++
	go func() {
		response, err := q.client.Get(ctx, call.RESTRequest)
		outcomes <- outcome{call: call, response: response, err: err}
	}()
}

// receiveCall hands a call its own failures, and ends the run on any other.
func (q *Queue) receiveCall(ctx context.Context, result outcome) error {
	refusal, isRefused := errors.AsType[*github.RefusedError](result.err)
	switch {
	case isRefused:
		return result.call.Done(nil, asAnswerError(refusal))
	case errors.Is(result.err, github.ErrUnavailable):
		if err := q.checkGitHub(ctx); err != nil {
			return err
		}
	case result.err != nil:
		return result.err
	}
	return result.call.Done(result.response, result.err)
}

// asAnswerError gives a refusal the form that it has in GraphQL, so that callers treat both alike.
func asAnswerError(refusal *github.RefusedError) error {
	switch refusal.Status {
	case http.StatusNotFound, http.StatusGone:
		return ErrNotFound
	case http.StatusForbidden:
		return &FieldError{github.GraphQLError{Type: "FORBIDDEN", Message: refusal.Message, SAML: refusal.SAML, Path: []string{"REST"}}}
	default:
		return refusal
	}
}
