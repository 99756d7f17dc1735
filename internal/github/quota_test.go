package github

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func hourAhead() time.Time { return serverNow().Add(time.Hour).Truncate(time.Second).UTC() }

func TestPrimaryRefusalWaitsForTheReset(t *testing.T) {
	for name, test := range map[string]struct {
		status, remaining int
		body              string
	}{
		"older":           {200, 0, primary},
		"newer":           {200, 0, `{"errors":[{"type":"RATE_LIMIT","code":"graphql_rate_limit"}]}`},
		"with quota left": {200, 4000, primary},
		"403":             {403, 0, `{"message":"API rate limit exceeded for user ID 1."}`},
		"429":             {429, 0, ""},
	} {
		inBubble(t, name, func(t *testing.T) {
			reset := hourAhead()
			refusal := reply{status: test.status, body: test.body, header: quotaHeaders(5000, test.remaining, reset)}

			s := script(refusal)
			err := query(t, s.client(Options{NoWait: true}))
			if quota, ok := errors.AsType[*QuotaError](err); !ok || *quota != (QuotaError{"graphql", reset}) {
				t.Errorf("with NoWait: %v", err)
			}
			equal(t, "requests with NoWait", len(s.requests), 1)

			mustQuery(t, script(refusal, success).client(Options{}))
			between(t, "time past the reset", serverNow().Sub(reset), 0, 2*time.Second)
		})
	}
}

func TestReservePausesOneQuotaOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reset := hourAhead()
		left := func(n int) reply { return reply{body: success.body, header: quotaHeaders(5000, n, reset)} }
		s := script(left(201), left(4000), left(200), success)
		c := s.client(Options{})
		for range 3 {
			mustQuery(t, c)
		}
		var waiter sync.WaitGroup
		waiter.Go(func() { mustQuery(t, c) })
		synctest.Wait()
		status := c.Status()
		equal(t, "quota", status.GraphQL, Quota{Known: true, Limit: 5000, Remaining: 200, Reset: reset})
		equal(t, "reason", status.Wait.Reason, "GraphQL quota used up")
		between(t, "wait", time.Until(status.Wait.Until), time.Hour, time.Hour+2*time.Second)

		_, err := c.Get(t.Context(), RESTRequest{Path: "/user"})
		equal(t, "REST error", err, nil)
		waiter.Wait()
		equal(t, "time for the first four", s.times[3].Sub(s.times[0]), 0)
		between(t, "time past the reset", serverNow().Sub(reset), 0, 2*time.Second)
	})
}

func TestRateLimitsUseNoAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fault, limit := reply{status: 500}, reply{body: primary}
		mustQuery(t, script(fault, limit, fault, limit, fault, limit, fault, fault, fault, fault, limit, success).client(Options{}))
	})
}

func TestQueryDearerThanTheWholeQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{respond: func(int, *http.Request) reply {
			return reply{body: primary, header: quotaHeaders(25, 25, hourAhead())}
		}}
		_, err := s.client(Options{}).Query(t.Context(), Request{Shrinkable: true})
		equal(t, "too heavy", errors.Is(err, ErrTooHeavy), true)
		equal(t, "requests", len(s.requests), 2)
		equal(t, "unavailable", errors.Is(query(t, s.client(Options{})), ErrUnavailable), true)
	})
}

// tinyWindows grants 25 points per 4 s, and answers out of order.
type tinyWindows struct {
	t              *testing.T
	random         *rand.Rand
	maxCost        int
	sharedBucket   bool
	end, toldAt    time.Time
	left, refusals int
}

func (w *tinyWindows) respond(int, *http.Request) reply {
	now := serverNow()
	if !now.Before(w.end) {
		w.end, w.left, w.toldAt = now.Add(4*time.Second), 25, time.Time{}
	}
	if !w.toldAt.IsZero() && now.After(w.toldAt) {
		w.t.Errorf("a request came %v after a refusal, %v before the reset", now.Sub(w.toldAt), w.end.Sub(now))
	}
	if w.sharedBucket && w.random.IntN(5) == 0 {
		w.left = max(0, w.left-10)
	}
	r := reply{body: primary, delay: time.Duration(1+w.random.IntN(300)) * time.Millisecond}
	if cost := 1 + w.random.IntN(w.maxCost); cost <= w.left {
		w.left -= cost
		r.body = fmt.Sprintf(`{"data":{"rateLimit":{"cost":%d}}}`, cost)
	} else {
		w.refusals++
		if told := now.Add(r.delay); w.toldAt.IsZero() || told.Before(w.toldAt) {
			w.toldAt = told
		}
	}
	r.header = quotaHeaders(25, w.left, w.end)
	return r
}

func TestBreakerHoldsOnTinyWindows(t *testing.T) {
	for seed := range uint64(30) {
		inBubble(t, fmt.Sprint(seed), func(t *testing.T) {
			w := &tinyWindows{t: t, random: rand.New(rand.NewPCG(seed, 1)), maxCost: 1 + int(seed%3)*2, sharedBucket: seed%2 == 1}
			c, start := (&server{respond: w.respond}).client(Options{}), time.Now()
			var workers sync.WaitGroup
			for range 8 {
				workers.Go(func() {
					for range 20 {
						mustQuery(t, c)
					}
				})
			}
			workers.Wait()
			if w.sharedBucket {
				return
			}
			if w.maxCost == 1 {
				equal(t, "refusals", w.refusals, 0)
			}
			between(t, "time in all", time.Since(start), 0, time.Duration(c.Status().Points/15+1)*7*time.Second)
		})
	}
}
