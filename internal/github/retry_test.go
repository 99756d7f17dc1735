package github

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestBackoffGrowsToTwoMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(reply{status: 500})
		mentions(t, query(t, s.client(Options{})), "after 8 attempts")
		between(t, "first pause", s.gap(1), 250*time.Millisecond, 751*time.Millisecond)
		between(t, "last pause", s.gap(7), time.Minute, 2*time.Minute)
	})
}

func TestRetryAfterIsExact(t *testing.T) {
	for _, status := range []int{403, 429, 503} {
		synctest.Test(t, func(t *testing.T) {
			s := script(reply{status: status, header: headers{"Retry-After": "7"}}, success)
			mustQuery(t, s.client(Options{}))
			equal(t, "pause", s.gap(1), 7*time.Second)
		})
	}
}

func TestUnauthorizedIsRetriedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rejected := reply{status: 401, body: `{"message":"Bad credentials"}`, header: quotaHeaders(60, 0, serverNow().Add(time.Hour))}
		s := script(rejected, success)
		mustQuery(t, s.client(Options{}))
		between(t, "pause", s.gap(1), 0, time.Second)

		s = script(rejected)
		err := query(t, s.client(Options{}))
		equal(t, "bad token", errors.Is(err, ErrBadToken), true)
		mentions(t, err, "GH_TOKEN")
		equal(t, "attempts", len(s.requests), 2)
	})
}

func TestHostThatNeverAnswers(t *testing.T) {
	for name, r := range map[string]reply{
		"refused":      {err: &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}},
		"unresolvable": {err: &net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}}, delay: 10 * time.Second},
		"untrusted":    {err: &tls.CertificateVerificationError{Err: errors.New("unknown authority")}},
		"hangs up":     {err: io.EOF},
		"silent":       silence,
	} {
		inBubble(t, name, func(t *testing.T) {
			c, start := script(r).client(Options{Concurrency: 2}), time.Now()
			var workers sync.WaitGroup
			for range 10 {
				workers.Go(func() {
					for range 3 {
						if err := query(t, c); !errors.Is(err, ErrUnreachable) {
							t.Errorf("got %v, want ErrUnreachable", err)
						}
					}
				})
			}
			workers.Wait()
			between(t, "time in all", time.Since(start), 0, 30*time.Second)
		})
	}
}

func TestOutageOfAKnownHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(success, reply{err: &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}})
		c := s.client(Options{})
		mustQuery(t, c)
		_, err := c.Query(t.Context(), Request{Shrinkable: true})
		equal(t, "unavailable", errors.Is(err, ErrUnavailable), true)
		equal(t, "requests", len(s.requests), 1+8)

		c = script(success, silence).client(Options{})
		mustQuery(t, c)
		_, err = c.Query(t.Context(), Request{Shrinkable: true})
		equal(t, "silence is a timeout", errors.Is(err, ErrTooHeavy), true)
	})
}

func TestCancellingEndsEveryWait(t *testing.T) {
	for name, r := range map[string]reply{
		"in flight": silence,
		"backoff":   {status: 503, header: headers{"Retry-After": "100"}},
		"primary":   {body: primary},
		"secondary": {status: 403, body: secondary},
	} {
		inBubble(t, name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			c, start := script(r).client(Options{}), time.Now()
			_, err := c.Query(ctx, Request{})
			equal(t, "error", err, context.DeadlineExceeded)
			equal(t, "time", time.Since(start), 5*time.Second)
			equal(t, "in flight", c.Status().InFlight, 0)
			equal(t, "wait", c.Status().Wait, Wait{})
		})
	}
}

func TestClockIsNeverAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := script(success).client(Options{})
		for range 20 {
			mustQuery(t, c)
			time.Sleep(370 * time.Millisecond)
			between(t, "lag", serverNow().Sub(c.Now()), 0, 2*time.Second)
		}

		c = script(success, reply{body: success.body, header: headers{"Date": "Sun, 01 Aug 1999 10:00:00 GMT"}}).client(Options{})
		mustQuery(t, c)
		mustQuery(t, c)
		equal(t, "after the server's clock went back", c.Now(), time.Date(1999, 8, 1, 10, 0, 0, 0, time.UTC))
	})
}
