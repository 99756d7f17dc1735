package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Request is one GraphQL query.
type Request struct {
	Query     string                     `json:"query"`
	Variables map[string]json.RawMessage `json:"variables,omitempty"`
	// Shrinkable says that the caller can ask for less, and wants ErrTooHeavy
	// instead of having a query that timed out repeated.
	Shrinkable bool `json:"-"`
}

// Response is an answer with data. Errors name the parts that are missing from it.
type Response struct {
	Data   map[string]json.RawMessage
	Errors []GraphQLError
}

// Query runs a GraphQL query, with retries and pauses for rate limits.
func (c *Client) Query(ctx context.Context, request Request) (*Response, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, fmt.Errorf("encode the query's variables: %w", err)
	}
	var response *Response
	err = c.do(ctx, call{
		outgoing:   outgoing{method: http.MethodPost, url: c.endpoint.GraphQL, body: body},
		resource:   resourceGraphQL,
		shrinkable: request.Shrinkable,
		read: func(got *answer) (cost int, failed *failure) {
			response, failed = readGraphQL(got)
			switch {
			case failed == nil:
				return response.cost(), nil
			case failed.kind == kindTooHeavy:
				return 1, failed // charged, though GitHub does not say how much
			}
			return 0, failed
		},
	})
	return response, err
}

func (r *Response) cost() int {
	var rateLimit struct{ Cost int }
	if err := json.Unmarshal(r.Data["rateLimit"], &rateLimit); err != nil {
		return 1
	}
	return max(1, rateLimit.Cost)
}

func readGraphQL(got *answer) (*Response, *failure) {
	if got.status != http.StatusOK {
		return nil, classifyStatus(got)
	}
	var body envelope
	if err := Unmarshal(got.body, &body); err != nil {
		return nil, unreadable(got)
	}
	errs := got.graphQLErrors(body.Errors)
	if len(errs) == 0 && body.Data != nil {
		return &Response{Data: body.Data}, nil
	}

	message := strings.Join(distinct([]string{got.printable(body.Message), summarize(errs)}), ": ")
	if kind, limited := limitInBody(body, errs); limited {
		return nil, got.fail(kind, message)
	}
	if isTimeout(body.Message) || slices.ContainsFunc(errs, GraphQLError.isTooHeavy) {
		return nil, got.fail(kindTooHeavy, message)
	}
	if body.Data != nil {
		return &Response{Data: body.Data, Errors: errs}, nil
	}
	if refusal := scopeOrSchemaError(errs, identityIn(got.header)); refusal != nil {
		return nil, fatal(refusal)
	}
	if len(errs) == 0 || slices.ContainsFunc(errs, GraphQLError.isServerFault) {
		return nil, got.fail(kindServerFault, strings.TrimSpace("the answer has no data. "+message))
	}
	saml := slices.ContainsFunc(errs, func(e GraphQLError) bool { return e.SAML })
	return nil, fatal(&RefusedError{Status: got.status, Message: message, SAML: saml})
}

// unreadable classifies a successful answer that is not JSON.
func unreadable(got *answer) *failure {
	if strings.HasPrefix(got.header.Get("Content-Type"), "text/html") && got.header.Get("X-Ratelimit-Limit") == "" &&
		strings.HasPrefix(strings.TrimSpace(string(got.body)), "<") {
		return fatal(&RefusedError{
			Status:  got.status,
			Message: "a web page came instead of JSON; check any proxy, and --api-url (an Enterprise Server's ends in /api/v3)",
		})
	}
	return got.fail(kindServerFault, "the answer is empty or cut off")
}
