package github

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

const (
	testToken = "ghp_notARealToken"
	testRoot  = "http://127.0.0.1:1"
	// skew puts the server's clock months ahead, and off the whole second.
	skew = 100*24*time.Hour + 700*time.Millisecond
)

func serverNow() time.Time { return time.Now().Add(skew) }

type headers map[string]string

// reply is one scripted answer. The zero status is 200.
type reply struct {
	status       int
	body         string
	header       headers
	delay        time.Duration
	err, bodyErr error
}

var (
	success   = reply{body: `{"data":{"viewer":{"login":"amber-otter"}}}`}
	silence   = reply{delay: 24 * time.Hour}
	primary   = `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded for user ID 1."}]}`
	secondary = `{"message":"You have exceeded a secondary rate limit. Please wait a few minutes before you try again."}`
)

func quotaHeaders(limit, remaining int, reset time.Time) headers {
	return headers{
		"X-Ratelimit-Limit":     strconv.Itoa(limit),
		"X-Ratelimit-Remaining": strconv.Itoa(remaining),
		"X-Ratelimit-Reset":     strconv.FormatInt(reset.Unix(), 10),
	}
}

// server is an in-memory GitHub that records what it was sent, and when.
type server struct {
	respond func(n int, request *http.Request) reply

	mu       sync.Mutex
	requests []*http.Request
	times    []time.Time
}

// script plays replies in order, and then repeats the last.
func script(replies ...reply) *server {
	return &server{respond: func(n int, _ *http.Request) reply { return replies[min(n, len(replies)-1)] }}
}

func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mu.Lock()
	r := s.respond(len(s.requests), request)
	s.requests, s.times = append(s.requests, request), append(s.times, time.Now())
	s.mu.Unlock()
	select {
	case <-time.After(r.delay):
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	if r.err != nil {
		return nil, r.err
	}
	header := http.Header{"Date": {serverNow().UTC().Format(http.TimeFormat)}}
	for name, value := range r.header {
		header.Set(name, value)
	}
	var body io.Reader = strings.NewReader(r.body)
	if r.bodyErr != nil {
		body = io.MultiReader(body, iotest.ErrReader(r.bodyErr))
	}
	length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	return &http.Response{StatusCode: cmp.Or(r.status, http.StatusOK), Header: header, Body: io.NopCloser(body), ContentLength: length}, nil
}

func (s *server) client(options Options) *Client {
	options.Endpoint = Endpoint{REST: testRoot, GraphQL: testRoot + "/graphql", Host: "127.0.0.1"}
	options.Transport = s
	if options.Credentials == nil {
		options.Credentials = StaticToken(testToken)
	}
	return New(options)
}

// gap is the time between request n and the one before it.
func (s *server) gap(n int) time.Duration { return s.times[n].Sub(s.times[n-1]) }

func inBubble(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func query(t *testing.T, c *Client) error {
	_, err := c.Query(t.Context(), Request{Query: "{viewer{login}}"})
	return err
}

func mustQuery(t *testing.T, c *Client) {
	t.Helper()
	if err := query(t, c); err != nil {
		t.Errorf("query failed: %v", err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func between(t *testing.T, what string, got, low, high time.Duration) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s = %v, want %v to %v", what, got, low, high)
	}
}

func mentions(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %q does not mention %q", err, text)
	}
}
