package github

import (
	"net/http"
	"strconv"
	"time"
)

const (
	resourceGraphQL = "graphql"
	resourceCore    = "core"
	resourceSearch  = "search"

	// reservePercent of each quota is left to the user's other tools.
	reservePercent = 4
	// resetMargin covers a reset time that was cut to whole seconds.
	resetMargin = time.Second
	// defaultLimitWait is the pause after a refusal that does not say when it ends.
	defaultLimitWait = time.Minute
	// longestWait caps every wait. No quota's window is over an hour, and the minute is for clocks that differ.
	longestWait = time.Hour + time.Minute
)

func quotaName(resource string) string {
	switch resource {
	case resourceGraphQL:
		return "GraphQL"
	case resourceCore:
		return "REST"
	}
	return resource
}

// reading is the rate limit headers of one answer.
type reading struct {
	Quota
	// refill is when, on the local clock, the reset has surely happened.
	refill time.Time
}

func readQuota(got *answer, resource string) reading {
	limit, limitErr := strconv.Atoi(got.header.Get("X-Ratelimit-Limit"))
	remaining, remainingErr := strconv.Atoi(got.header.Get("X-Ratelimit-Remaining"))
	seconds, resetErr := strconv.ParseInt(got.header.Get("X-Ratelimit-Reset"), 10, 64)
	named := got.header.Get("X-Ratelimit-Resource")
	// A 401 reports a quota of zero, which is not the token's.
	if got.status == http.StatusUnauthorized || limitErr != nil || remainingErr != nil || resetErr != nil || limit <= 0 {
		return reading{}
	}
	if named != "" && named != resource && remaining > 0 {
		return reading{}
	}
	reset := time.Unix(min(seconds, got.arrived.server.Add(longestWait).Unix()), 0).UTC()
	return reading{
		Quota:  Quota{Known: true, Limit: limit, Remaining: remaining, Reset: reset},
		refill: got.arrived.local.Add(reset.Sub(got.arrived.server)).Add(resetMargin),
	}
}

// breaker guards one primary quota. The gate's lock protects it.
type breaker struct {
	reading
	// readings counts the readings taken, to tell whether a request was sent before the latest one.
	readings int
	// pending is the expected cost of the requests in flight.
	pending int
	// usualCost is the highest recent cost. It falls slowly while requests are cheaper.
	usualCost int
	// refusedUntil is set by a refusal, and later headers cannot shorten it.
	refusedUntil pause
}

// observe takes a reading from a request sent when b.readings was readingsAtSend.
// Remaining need not fall steadily, so a newer reading is believed even if it is
// higher. Overlapping requests answer in any order: among them the lowest counts.
func (b *breaker) observe(r reading, readingsAtSend int, now moment) {
	if !r.Known {
		return
	}
	if overlapped := readingsAtSend < b.readings; overlapped {
		fromEndedWindow := r.Reset.Before(b.Reset) && !now.server.Before(r.Reset)
		opensNewWindow := r.Reset.After(b.Reset) && !now.server.Before(b.Reset)
		if fromEndedWindow || (!opensNewWindow && r.Remaining >= b.Remaining) {
			return
		}
	}
	b.reading = r
	b.readings++
}

func (b *breaker) noteCost(cost int) {
	b.usualCost = max(cost, b.usualCost-1-b.usualCost/8)
}

func (b *breaker) refuse(r reading, retryAfter *time.Duration, now moment) {
	until := pauseFor(now, defaultLimitWait)
	switch {
	case retryAfter != nil:
		until = pauseFor(now, *retryAfter)
		b.refill = until.end // or the empty quota would outlast the wait asked for
	case r.Known && r.refill.After(now.local):
		until = pause{end: r.refill, reset: r.Reset}
	case r.Known && now.local.Sub(r.refill) < defaultLimitWait: // a slow answer from the last window
		until = pauseFor(now, resetMargin)
	}
	b.refusedUntil.extend(until)
}

// admit says whether a request of this cost may go now. If not, it returns the
// pause to wait for, or no pause if it has to wait for the requests in flight.
func (b *breaker) admit(cost int, now time.Time) (ok bool, wait pause) {
	if b.refusedUntil.holds(now) {
		return false, b.refusedUntil
	}
	if !b.Known {
		return true, pause{}
	}
	remaining := b.snapshot(now).Remaining
	fits := func(left int) bool { return left > b.Limit*reservePercent/100 && left >= min(cost, b.Limit) }
	if !fits(remaining) {
		return false, pause{end: b.refill, reset: b.Reset}
	}
	return fits(remaining - b.pending), pause{}
}

func (b *breaker) snapshot(now time.Time) Quota {
	quota := b.Quota
	if !now.Before(b.refill) {
		quota.Remaining = quota.Limit
	}
	return quota
}

// pause holds one moment twice: end on the local clock, and reset on GitHub's for messages.
type pause struct{ end, reset time.Time }

func pauseFor(now moment, d time.Duration) pause {
	return pause{end: now.local.Add(d), reset: now.server.Add(d)}
}

func (p *pause) holds(now time.Time) bool { return now.Before(p.end) }

func (p *pause) extend(other pause) {
	if other.end.After(p.end) {
		*p = other
	}
}
