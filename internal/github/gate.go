package github

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// longestUnaskedWait is the longest Retry-After that NoWait still waits for.
	longestUnaskedWait = time.Minute
	// noticeableWait is the shortest backoff worth showing in Status.
	noticeableWait = 2 * time.Second
)

// gate decides when a request may go. Slots and limits share one lock, so a
// request that queued for a slot cannot miss a pause that began meanwhile.
type gate struct {
	noWait bool
	log    *slog.Logger

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced to wake the waiters
	breakers map[string]*breaker
	throttle throttle
	pacer    pacer
	counts   Status
	waits    map[*Wait]struct{}
	// announced keeps each pause to one log line, however many workers meet it.
	announced map[string]time.Time
}

// slot is the right to send one request, and what was known when it was given.
type slot struct {
	resource               string
	cost, readings, pauses int
}

// outcome is what became of a slot.
type outcome struct {
	sent    bool
	took    time.Duration
	at      moment
	reading reading
	cost    int
	failed  *failure
}

func newGate(concurrency int, noWait bool, log *slog.Logger) *gate {
	g := &gate{
		noWait:    noWait,
		log:       log,
		changed:   make(chan struct{}),
		pacer:     pacer{usualTime: TypicalResponse},
		breakers:  map[string]*breaker{resourceGraphQL: {}, resourceCore: {}, resourceSearch: {}},
		waits:     map[*Wait]struct{}{},
		announced: map[string]time.Time{},
	}
	g.setConcurrency(concurrency)
	return g
}

func (g *gate) setConcurrency(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	n = min(max(n, 1), MaxConcurrency)
	g.throttle.wanted, g.throttle.ceiling = n, n
	g.wake()
}

func (g *gate) wake() {
	close(g.changed)
	g.changed = make(chan struct{})
}

// acquire waits for a slot. A cost of zero means unknown.
func (g *gate) acquire(ctx context.Context, resource string, cost int) (slot, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	b := g.breakers[resource]
	for ctx.Err() == nil {
		now := time.Now()
		expected := cost
		if expected <= 0 {
			expected = max(1, b.usualCost)
		}
		admitted, primary := b.admit(expected, now)
		secondary := g.throttle.paused
		paceDelay := g.pacer.delay(g.counts.InFlight, now)
		switch {
		case primary.holds(now) && g.noWait:
			return slot{}, &QuotaError{Resource: resource, Reset: primary.reset}
		case secondary.holds(now):
			if g.throttle.hasGivenUp() || (g.noWait && secondary.end.Sub(now) > longestUnaskedWait) {
				return slot{}, &QuotaError{Resource: ResourceSecondary, Reset: secondary.reset}
			}
			g.waitOut(ctx, Wait{Reason: "secondary rate limit", Until: secondary.end})
		case primary.holds(now):
			g.waitOut(ctx, Wait{Reason: quotaName(resource) + " quota used up", Until: primary.end})
		case !admitted || g.counts.InFlight >= g.throttle.ceiling:
			g.await(ctx, nil)
		case paceDelay > 0:
			g.pacer.hasHeldBack = true
			g.await(ctx, time.After(paceDelay))
		default:
			g.counts.InFlight++
			b.pending += expected
			return slot{resource: resource, cost: expected, readings: b.readings, pauses: g.throttle.pauses}, nil
		}
	}
	return slot{}, ctx.Err()
}

// waitOut waits, with the lock released, until a pause ends or anything changes.
func (g *gate) waitOut(ctx context.Context, wait Wait) {
	if !time.Now().Before(g.announced[wait.Reason]) {
		g.announced[wait.Reason] = wait.Until
		// A log handler may well ask for Status. The caller looks again afterwards.
		g.mu.Unlock()
		g.log.Debug("waiting for GitHub", "reason", wait.Reason, "for", time.Until(wait.Until).Round(time.Second))
		g.mu.Lock()
		return
	}
	g.waits[&wait] = struct{}{}
	defer delete(g.waits, &wait)
	g.await(ctx, time.After(time.Until(wait.Until)))
}

func (g *gate) await(ctx context.Context, timeout <-chan time.Time) {
	changed := g.changed
	g.mu.Unlock()
	defer g.mu.Lock()
	select {
	case <-changed:
	case <-timeout:
	case <-ctx.Done():
	}
}

// sleep is one request's backoff. It holds no slot.
func (g *gate) sleep(ctx context.Context, d time.Duration, reason string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	wait := Wait{Reason: reason, Until: time.Now().Add(d)}
	if d >= noticeableWait {
		g.waits[&wait] = struct{}{}
		defer delete(g.waits, &wait)
	}
	for ctx.Err() == nil && time.Now().Before(wait.Until) {
		g.await(ctx, time.After(time.Until(wait.Until)))
	}
	return ctx.Err()
}

func (g *gate) release(s slot, result outcome) {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.wake()
	b := g.breakers[s.resource]
	g.counts.InFlight--
	b.pending -= s.cost
	b.observe(result.reading, s.readings, result.at)
	if result.sent {
		g.count(s.resource, result.cost)
	}
	// A refusal comes at once, and says nothing of how long answers take.
	if result.sent && (result.failed == nil || !result.failed.isLimit()) {
		g.pacer.noteResponse(result.took, result.at.local)
	}
	switch {
	case result.failed == nil:
		b.noteCost(result.cost)
		g.throttle.noteSuccess(s.pauses, result.at.local)
	case result.failed.kind == kindPrimary:
		b.refuse(result.reading, result.failed.retryAfter, result.at)
	case result.failed.kind == kindSecondary:
		if s.pauses == g.throttle.pauses {
			g.pacer.noteLimit(result.at.local)
		}
		g.throttle.noteRefusal(s.pauses, result.failed.retryAfter, result.at)
	}
}

func (g *gate) count(resource string, cost int) {
	g.counts.Requests++
	if resource == resourceGraphQL {
		g.counts.Points += cost
	} else {
		g.counts.RESTCharged += cost
	}
}

func (g *gate) status() Status {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	status := g.counts
	status.Concurrency, status.Pace = g.throttle.ceiling, g.pacer.Pace
	status.GraphQL = g.breakers[resourceGraphQL].snapshot(now)
	status.REST = g.breakers[resourceCore].snapshot(now)
	for wait := range g.waits {
		if wait.Until.After(status.Wait.Until) {
			status.Wait = *wait
		}
	}
	return status
}
