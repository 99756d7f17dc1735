package github

import (
	"sync"
	"time"
)

// serverClock follows GitHub's clock from Date headers. A Date is cut to whole
// seconds and is already old when it arrives, so GitHub's time is never earlier
// than it says. The clock counts on from the Date that puts it furthest ahead.
type serverClock struct {
	mu             sync.Mutex
	date, received time.Time
}

func (c *serverClock) observe(date, sent, received time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isAhead := date.After(c.at(received))
	wentBack := !c.at(sent).Before(date.Add(time.Second))
	if c.date.IsZero() || isAhead || wentBack {
		c.date, c.received = date, received
	}
}

func (c *serverClock) at(local time.Time) time.Time {
	if c.date.IsZero() {
		return local
	}
	return c.date.Add(local.Sub(c.received))
}

// moment is one instant on both clocks: the local one for sleeping, and GitHub's for messages.
type moment struct{ local, server time.Time }

func (c *serverClock) now() moment {
	c.mu.Lock()
	defer c.mu.Unlock()
	local := time.Now()
	return moment{local: local, server: c.at(local).UTC()}
}
