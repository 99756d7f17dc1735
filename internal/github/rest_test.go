package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
)

func TestGet(t *testing.T) {
	list := reply{body: "[1]"}
	listed := RESTResponse{Status: 200, Body: []byte("[1]")}
	for name, test := range map[string]struct {
		replies []reply
		want    RESTResponse
		charged int
	}{
		"paged": {[]reply{{body: "[1]", header: headers{
			"ETag": `W/"b"`,
			"Link": `<` + testRoot + `/x?page=1>; rel="prev", <` + testRoot + `/x?l=a,b&page=3>; rel="next", <` + testRoot + `/x?per_page=1&page=412>; rel="last"`,
		}}}, RESTResponse{Status: 200, Body: []byte("[1]"), ETag: `W/"b"`, NextURL: testRoot + "/x?l=a,b&page=3", LastPage: 412}, 1},
		"unchanged":      {[]reply{{status: 304}}, RESTResponse{Status: 304, Body: []byte{}, ETag: `W/"a"`}, 0},
		"no content":     {[]reply{{status: 204}}, RESTResponse{Status: 204, Body: []byte{}}, 1},
		"being computed": {[]reply{{status: 202, body: "{}"}, list}, listed, 2},
		"cut off":        {[]reply{{body: "[1"}, list}, listed, 2},
		"renamed":        {[]reply{{status: 301, header: headers{"Location": "/repositories/7"}}, list}, listed, 2},
	} {
		inBubble(t, name, func(t *testing.T) {
			s := script(test.replies...)
			c := s.client(Options{})
			got, err := c.Get(t.Context(), RESTRequest{Path: "/x", ETag: `W/"a"`})
			equal(t, "error", err, nil)
			equal(t, "difference", cmp.Diff(&test.want, got), "")
			equal(t, "charged", c.Status().RESTCharged, test.charged)
			equal(t, "If-None-Match", s.requests[len(s.requests)-1].Header.Get("If-None-Match"), `W/"a"`)
		})
	}
}

func TestGetRefusalsAreFinal(t *testing.T) {
	for _, status := range []int{400, 403, 404, 409, 410, 422, 451} {
		s := script(reply{status: status, body: `{"message":"No.","errors":["odd"]}`, header: quotaHeaders(5000, 0, hourAhead())})
		_, err := s.client(Options{NoWait: true}).Get(t.Context(), RESTRequest{Path: "x"})
		equal(t, "difference", cmp.Diff(error(&RefusedError{Status: status, Message: "No."}), err), "")
		equal(t, "attempts", len(s.requests), 1)
	}
	_, err := script(reply{status: 404, header: headers{"X-GitHub-SSO": "required; url=x"}}).client(Options{}).Get(t.Context(), RESTRequest{})
	mentions(t, err, "single sign-on")
}

func TestSearchHasItsOwnQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := script(reply{body: "{}", header: quotaHeaders(30, 0, hourAhead())}, success).client(Options{NoWait: true})
		for _, path := range []string{"/search/issues?q=a", "/user"} {
			_, err := c.Get(t.Context(), RESTRequest{Path: path})
			equal(t, path, err, nil)
		}
		_, err := c.Get(t.Context(), RESTRequest{Path: "/search/issues?q=b"})
		mentions(t, err, "search quota")
	})
}

func loopbackEndpoint(t *testing.T, handler http.HandlerFunc) Endpoint {
	t.Helper()
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	endpoint, err := ParseEndpoint(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	return endpoint
}

func TestTokenStaysOnItsOrigin(t *testing.T) {
	other := loopbackEndpoint(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other server got %s", r.URL) })
	home := loopbackEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/list":
			w.Header().Set("Link", "<"+other.REST+`/list>; rel="next"`)
			fmt.Fprint(w, "[]")
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusMovedPermanently)
		default:
			http.Redirect(w, r, other.REST+r.URL.Path, http.StatusTemporaryRedirect)
		}
	})
	c := New(Options{Endpoint: home, Credentials: StaticToken(testToken)})

	page, err := c.Get(t.Context(), RESTRequest{Path: "/list"})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{page.NextURL: "not following", "/moved": "not following", "/loop": "too many redirects"} {
		_, err = c.Get(t.Context(), RESTRequest{Path: path})
		mentions(t, err, want)
	}
	_, refused := errors.AsType[*RefusedError](query(t, c))
	equal(t, "redirected query refused", refused, true)
}
