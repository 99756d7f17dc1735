package github

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestSecondaryLimitShapes(t *testing.T) {
	for name, r := range map[string]reply{
		"403":          {status: 403, body: secondary},
		"bare 429":     {status: 429},
		"200":          {body: secondary},
		"200 as error": {body: `{"errors":[{"type":"RATE_LIMITED","message":"a secondary rate limit"}]}`},
		"by its URL":   {status: 403, body: `{"documentation_url":"https://docs.example/#abuse-rate-limits"}`},
	} {
		inBubble(t, name, func(t *testing.T) {
			s := script(r, r, success)
			c := s.client(Options{})
			mustQuery(t, c)
			equal(t, "first pause", s.gap(1), time.Minute)
			equal(t, "second pause", s.gap(2), 2*time.Minute)
			equal(t, "ceiling", c.Concurrency(), 2)
		})
	}
}

func TestSecondaryLimitPausesBothQuotasAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited := reply{status: 403, body: secondary, delay: time.Second}
		s := script(limited, limited, limited, success)
		c := s.client(Options{})
		var workers sync.WaitGroup
		for range 3 {
			workers.Go(func() { mustQuery(t, c) })
		}
		time.Sleep(2 * time.Second)
		equal(t, "reason", c.Status().Wait.Reason, "secondary rate limit")
		_, err := c.Get(t.Context(), RESTRequest{Path: "user"})
		equal(t, "REST error", err, nil)
		workers.Wait()
		equal(t, "pause", s.gap(3), 61*time.Second)
		for _, want := range []int{4, 5, 6, 7, 8, 8} {
			equal(t, "ceiling", c.Concurrency(), want)
			time.Sleep(recoveryStep)
			mustQuery(t, c)
		}
	})
}

func TestSecondaryLimitThatIsNotWaitedOut(t *testing.T) {
	for name, test := range map[string]struct {
		noWait   bool
		requests int
	}{"endless": {false, 8}, "over a minute with NoWait": {true, 2}} {
		inBubble(t, name, func(t *testing.T) {
			s := script(reply{status: 403, body: secondary})
			c := s.client(Options{NoWait: test.noWait})
			for range 2 {
				quota, ok := errors.AsType[*QuotaError](query(t, c))
				if !ok || quota.Resource != ResourceSecondary || !quota.Reset.After(serverNow()) {
					t.Errorf("got %v, want a secondary limit that ends later", quota)
				}
				equal(t, "requests", len(s.requests), test.requests)
			}
		})
	}
}

func TestCeilingChangesAtRunTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := script(reply{body: success.body, delay: time.Second}).client(Options{})
		var workers sync.WaitGroup
		for range 40 {
			workers.Go(func() { mustQuery(t, c) })
		}
		synctest.Wait()
		equal(t, "in flight by default", c.Status().InFlight, 8)
		c.SetConcurrency(100)
		synctest.Wait()
		equal(t, "in flight at most", c.Status().InFlight, 32)
		c.SetConcurrency(2)
		time.Sleep(1500 * time.Millisecond)
		equal(t, "in flight when lowered", c.Status().InFlight, 2)
		workers.Wait()
	})
}
