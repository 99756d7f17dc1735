package github

import (
	"sync"
	"time"
)

// serverClock follows GitHub's clock from Date headers. A Date is cut to whole
// seconds and is older than its arrival, so each is a lower bound; the clock
// runs on from the tightest one.
type serverClock struct {
	mu             sync.Mutex
	date, received time.Time
}

func (c *serverClock) observe(date, sent, received time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tighter := date.After(c.at(received))
	wentBack := !c.at(sent).Before(date.Add(time.Second))
	if c.date.IsZero() || tighter || wentBack {
		c.date, c.received = date, received
	}
}

func (c *serverClock) at(local time.Time) time.Time {
	if c.date.IsZero() {
		return local
	}
	return c.date.Add(local.Sub(c.received))
}

func (c *serverClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.at(time.Now())
}

func (c *serverClock) known() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.date.IsZero()
}

// moment is one instant on both clocks: local to sleep by, server to report.
type moment struct{ local, server time.Time }

func (m moment) add(d time.Duration) moment { return moment{m.local.Add(d), m.server.Add(d)} }

func (c *serverClock) moment() moment {
	server := c.now() // read first, so that a wait errs on the long side
	return moment{local: time.Now(), server: server.UTC()}
}
