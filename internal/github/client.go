// Package github sends single GraphQL and REST requests: it logs in, keeps
// within the quota, retries temporary failures, and sorts the rest into error kinds.
package github

import (
	"cmp"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"
)

// Bounds on the requests in flight.
const (
	DefaultConcurrency = 8
	MaxConcurrency     = 32
)

// Options configure a Client. Only Endpoint and Credentials are required.
type Options struct {
	Endpoint    Endpoint
	Credentials Credentials
	Concurrency int
	// NoWait returns a *QuotaError where the client would pause for long.
	NoWait    bool
	Logger    *slog.Logger
	UserAgent string
	Transport http.RoundTripper
	// BackoffUnit is the first step of the retry backoff.
	BackoffUnit time.Duration
}

// Client is safe for concurrent use. A program shares one, so that all its
// workers see the same quota.
type Client struct {
	endpoint    Endpoint
	credentials Credentials
	http        *http.Client
	log         *slog.Logger
	userAgent   string
	backoffUnit time.Duration
	maxAnswer   int64

	clock   serverClock
	contact contact
	gate    *gate
	// goodHeader is the http.Header of the latest good answer.
	goodHeader atomic.Value
	// largeAnswer is held by the one request that is reading past ordinaryAnswerBytes.
	largeAnswer chan struct{}
}

// New returns a client. It sends nothing until it is asked to.
func New(options Options) *Client {
	log := cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	return &Client{
		endpoint:    options.Endpoint,
		credentials: options.Credentials,
		http: &http.Client{
			Transport: cmp.Or(options.Transport, defaultTransport()),
			// net/http would pass the token on to subdomains and other ports.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		log:         log,
		userAgent:   cmp.Or(options.UserAgent, "hubtally"),
		backoffUnit: cmp.Or(options.BackoffUnit, defaultBackoffUnit),
		maxAnswer:   maxAnswerBytes,
		largeAnswer: make(chan struct{}, 1),
		gate:        newGate(cmp.Or(options.Concurrency, DefaultConcurrency), options.NoWait, log),
	}
}

func defaultTransport() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: MaxConcurrency,
		IdleConnTimeout:     90 * time.Second,
		// Without pings, every retry would reuse a connection that died silently.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 20 * time.Second},
	}
}

// Endpoint returns the installation that the client talks to.
func (c *Client) Endpoint() Endpoint { return c.endpoint }

// Now returns GitHub's time in UTC, in whole seconds and never ahead of the
// server. Before the first answer, it is the local time.
func (c *Client) Now() time.Time { return c.clock.now().server.Truncate(time.Second) }

// Concurrency returns the present ceiling on requests in flight. A secondary
// limit halves it, and it then climbs back to the configured value.
func (c *Client) Concurrency() int { return c.Status().Concurrency }

// SetConcurrency sets the ceiling, kept between 1 and MaxConcurrency.
func (c *Client) SetConcurrency(n int) { c.gate.setConcurrency(n) }

// Status returns a snapshot of spending, quotas and waits.
func (c *Client) Status() Status { return c.gate.status() }

// Status is what the client has done and is doing. Requests count every attempt.
type Status struct {
	Requests, Points, RESTCharged int
	InFlight, Concurrency         int
	GraphQL, REST                 Quota
	Wait                          Wait
	Pace                          Pace
}

// Quota is a primary limit as last reported, with Reset on GitHub's clock.
// It is never Known on a server that has limits switched off.
type Quota struct {
	Known            bool
	Limit, Remaining int
	Reset            time.Time
}

// Wait is a pause in progress. Until is on the local clock, and zero when
// nothing is waiting.
type Wait struct {
	Reason string
	Until  time.Time
}
