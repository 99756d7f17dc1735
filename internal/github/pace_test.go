package github

import (
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// metered is a server whose answers take 3 s, and which refuses a request that would take a minute's sum past allowed.
type metered struct {
	*server
	started []time.Time
}

func newMetered(allowed time.Duration) *metered {
	m := &metered{}
	m.server = &server{respond: func(int, *http.Request) reply {
		used := TypicalResponse
		for _, at := range m.started {
			if time.Since(at) < time.Minute {
				used += TypicalResponse
			}
		}
		if used > allowed {
			return reply{status: 403, body: secondary, delay: 50 * time.Millisecond}
		}
		m.started = append(m.started, time.Now())
		return reply{body: success.body, delay: TypicalResponse}
	}}
	return m
}

func queryAtOnce(t *testing.T, c *Client, count int) time.Duration {
	start := time.Now()
	var workers sync.WaitGroup
	for range count {
		workers.Go(func() { mustQuery(t, c) })
	}
	workers.Wait()
	return time.Since(start)
}

func TestOneSecondaryLimitSetsAPaceThatTheForecastCovers(t *testing.T) {
	for _, requests := range []int{30, 88, 400} {
		synctest.Test(t, func(t *testing.T) {
			c := newMetered(time.Minute).client(Options{})
			usual, ifLimited := c.Status().Forecast(time.Duration(requests)*TypicalResponse, DefaultConcurrency)
			between(t, "time", queryAtOnce(t, c, requests), usual, ifLimited)
			equal(t, "limits", c.gate.throttle.pauses, 1)

			later := newMetered(time.Minute).client(Options{})
			later.ResumePace(c.Status().Pace)
			usual, _ = later.Status().Forecast(time.Duration(requests)*TypicalResponse, DefaultConcurrency)
			between(t, "time of a later run", queryAtOnce(t, later, requests), usual*9/10, usual*12/10)
			equal(t, "limits in a later run", later.gate.throttle.pauses, 0)
		})
	}
}

func TestThePaceSlowsUntilAStricterLimitIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newMetered(40 * time.Second).client(Options{})
		queryAtOnce(t, c, 300)
		equal(t, "pace", c.Status().Pace.PerMinute, 27*time.Second)
		equal(t, "limits", c.gate.throttle.pauses, 3)
	})
}

func TestLimitsWithAnotherCauseDoNotSlowThePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited := reply{status: 403, body: secondary}
		c := script(limited, limited, limited, success).client(Options{})
		mustQuery(t, c)
		equal(t, "pace", c.Status().Pace.PerMinute, firstPace)
	})
}

func TestAPaceSparesShortRunsAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := script(reply{body: success.body, delay: time.Second}).client(Options{})
		c.ResumePace(Pace{PerMinute: firstPace, LimitedAt: time.Now()})
		equal(t, "a short run", queryAtOnce(t, c, 3), time.Second)
		time.Sleep(paceLasts)
		equal(t, "a long run, a week later", queryAtOnce(t, c, 80), 10*time.Second)
	})
}
