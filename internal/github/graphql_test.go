package github

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
)

func TestQuerySendsHeadersAndVariables(t *testing.T) {
	s := script(success)
	response, err := s.client(Options{UserAgent: "hubtally/1"}).Query(t.Context(),
		Request{Query: "q", Variables: map[string]json.RawMessage{"n": []byte("4294967296")}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "data", string(response.Data["viewer"]), `{"login":"amber-otter"}`)
	body, _ := io.ReadAll(s.requests[0].Body)
	equal(t, "body", string(body), `{"query":"q","variables":{"n":4294967296}}`)
	for name, want := range (headers{"Authorization": "Bearer " + testToken, "X-Github-Next-Global-ID": "1", "User-Agent": "hubtally/1"}) {
		equal(t, name, s.requests[0].Header.Get(name), want)
	}
}

func TestPoints(t *testing.T) {
	for body, want := range map[string]int{
		`{"data":{"rateLimit":{"cost":6}}}`:                              6,
		`{"data":{"rateLimit":null}}`:                                    1,
		`{"data":{"title":"secondary rate limit"}}`:                      1,
		`{"data":{},"extensions":{"warnings":[{"type":"DEPRECATION"}]}}`: 1,
	} {
		c := script(reply{body: body}).client(Options{})
		mustQuery(t, c)
		equal(t, body, c.Status(), Status{Requests: 1, Points: want, Concurrency: 8})
	}
}

func TestPartialDataIsAResponse(t *testing.T) {
	response, err := script(reply{body: `{"data":{"nodes":[null,null,null]},"errors":[
		{"type":"NOT_FOUND","path":["nodes",0],"message":"Could not resolve 'secondary rate'"},
		{"type":"FORBIDDEN","path":["nodes",1],"extensions":{"saml_failure":true},"message":"Protected"},
		{"type":"SERVICE_UNAVAILABLE","path":["nodes",2,"additions"],"message":"Unavailable"}]}`},
	).client(Options{}).Query(t.Context(), Request{Shrinkable: true})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "difference", cmp.Diff([]GraphQLError{
		{Type: "NOT_FOUND", Path: []string{"nodes", "0"}, Message: "Could not resolve 'secondary rate'"},
		{Type: "FORBIDDEN", Path: []string{"nodes", "1"}, Message: "Protected", SAML: true},
		{Type: "SERVICE_UNAVAILABLE", Path: []string{"nodes", "2", "additions"}, Message: "Unavailable"},
	}, response.Errors), "")
}

func TestPassingFaults(t *testing.T) {
	const wentWrong = `"errors":[{"message":"Something went wrong while executing your query. This may be the result of a timeout"}]}`
	for name, test := range map[string]struct {
		reply        reply
		shrinksAfter int
	}{
		"nginx 502":          {reply{status: 502, body: "<html><title>502 Bad Gateway</title></html>"}, 1},
		"JSON 502":           {reply{status: 502, body: `{"data":null,` + wentWrong}, 1},
		"timeout as 200":     {reply{body: `{"data":null,` + wentWrong}, 1},
		"data as a string":   {reply{body: `{"data":"null",` + wentWrong}, 1},
		"504":                {reply{status: 504, body: `{"message":"We couldn't respond to your request in time."}`}, 1},
		"validation timeout": {reply{body: `{"errors":[{"message":"Timeout on validation of query"}]}`}, 1},
		"resource limit":     {reply{body: `{"data":{"nodes":[null]},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED","path":["nodes",0]}]}`}, 1},
		"node limit":         {reply{body: `{"errors":[{"type":"MAX_NODE_LIMIT_EXCEEDED"}]}`}, 1},
		"500":                {reply{status: 500}, 3},
		"503":                {reply{status: 503}, 3},
		"empty body":         {reply{}, 3},
		"no data, no errors": {reply{body: `{}`}, 3},
		"cut-off JSON":       {reply{body: `{"data":{"viewer":{"lo`}, 3},
		"broken stream":      {reply{body: success.body, bodyErr: io.ErrUnexpectedEOF}, 3},
		"internal error":     {reply{body: `{"errors":[{"type":"INTERNAL"}]}`}, 3},
	} {
		inBubble(t, name, func(t *testing.T) {
			s := script(test.reply)
			_, err := s.client(Options{}).Query(t.Context(), Request{Shrinkable: true})
			equal(t, "too heavy", errors.Is(err, ErrTooHeavy), true)
			equal(t, "shrinkable attempts", len(s.requests), test.shrinksAfter)

			s = script(test.reply)
			err = query(t, s.client(Options{}))
			equal(t, "unavailable", errors.Is(err, ErrUnavailable) && !errors.Is(err, ErrTooHeavy), true)
			equal(t, "attempts", len(s.requests), 8)

			c := script(test.reply, success).client(Options{})
			mustQuery(t, c)
			equal(t, "requests", c.Status().Requests, 2)
		})
	}
}

func TestWholeQueryRefusals(t *testing.T) {
	const scope = `{"type":"INSUFFICIENT_SCOPES","message":"The 'x' field requires one of the following scopes: `
	for name, test := range map[string]struct {
		reply reply
		want  error
		says  string
	}{
		"scopes": {
			reply{body: `{"errors":[` + scope + `['user:email', 'read:user'], but"},` + scope + `['read:org'], but"}]}`},
			&ScopeError{Scopes: []string{"user:email", "read:org"}}, "gh auth refresh -s user:email,read:org"},
		"field": {
			reply{body: `{"errors":[{"message":"m","extensions":{"code":"undefinedField","typeName":"Issue","fieldName":"x"}}]}`},
			&SchemaError{Errors: []GraphQLError{{Message: "m", Code: "undefinedField"}}}, "does not know"},
		"type": {
			reply{body: `{"errors":[{"message":"No such type Ev, so"}]}`},
			&SchemaError{Errors: []GraphQLError{{Message: "No such type Ev, so"}}}, "Ev"},
		"field named only in the message": {
			reply{body: `{"errors":[{"message":"Field 'x' doesn't exist on type 'Issue'"}]}`},
			&SchemaError{Errors: []GraphQLError{{Message: "Field 'x' doesn't exist on type 'Issue'"}}}, "does not know"},
		"argument": {
			reply{body: `{"errors":[{"message":"m","extensions":{"code":"argumentNotAccepted","argumentName":"a"}}]}`},
			&SchemaError{Errors: []GraphQLError{{Message: "m", Code: "argumentNotAccepted"}}}, "does not know"},
		"allow list": {
			reply{body: `{"data":null,"errors":[{"type":"FORBIDDEN","message":"an IP allow list"}]}`},
			&RefusedError{Status: 200, Message: "an IP allow list"}, "allowed address"},
		"classic token": {
			reply{status: 403, body: `{"message":"a personal access token (classic)"}`},
			&RefusedError{Status: 403, Message: "a personal access token (classic)"}, "fine-grained"},
		"too many ids": {
			reply{body: `{"errors":[{"type":"ARGUMENT_LIMIT","message":"101 ids"}]}`},
			&RefusedError{Status: 200, Message: "101 ids"}, "101"},
		"400": {reply{status: 400}, &RefusedError{Status: 400, Message: "Bad Request"}, "400"},
		"404": {reply{status: 404, body: "<html>"}, &RefusedError{Status: 404, Message: "Not Found"}, "404"},
		"echoed token and escapes": {
			reply{status: 422, body: `{"message":"\u001b[2J` + testToken + `"}`},
			&RefusedError{Status: 422, Message: "\ufffd[2J[token]"}, "422"},
	} {
		inBubble(t, name, func(t *testing.T) {
			s := script(test.reply)
			err := query(t, s.client(Options{}))
			equal(t, "difference", cmp.Diff(test.want, err), "")
			mentions(t, err, test.says)
			equal(t, "attempts", len(s.requests), 1)
		})
	}
}

func TestWebPageIsNotRetried(t *testing.T) {
	s := script(reply{body: "<!DOCTYPE html>", header: headers{"Content-Type": "text/html"}})
	mentions(t, query(t, s.client(Options{})), "/api/v3")
	equal(t, "attempts", len(s.requests), 1)
}

func TestOversizedAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(reply{header: headers{"Content-Length": "134217729"}, bodyErr: errors.New("must not be read")})
		mentions(t, query(t, s.client(Options{})), "larger than 128 MiB")
		equal(t, "attempts", len(s.requests), 1)

		c := script(reply{body: strings.Repeat(" ", 2<<20), bodyErr: errors.New("must not be reached")}).client(Options{})
		c.maxAnswer = 1 << 20
		_, err := c.Query(t.Context(), Request{Shrinkable: true})
		equal(t, "too heavy", errors.Is(err, ErrTooHeavy), true)
		mentions(t, err, "larger than 1 MiB")
	})
}
