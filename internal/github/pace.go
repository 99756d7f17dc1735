package github

import "time"

// TypicalResponse is how long GitHub takes over a full GraphQL request in published measurements.
const TypicalResponse = 3 * time.Second

const (
	// allowance is the computing time that GitHub allows GraphQL each minute, for which it suggests response time as the measure.
	allowance = time.Minute
	// firstPace and paceBurst together stay under allowance. The burst lets a short run go at full speed.
	firstPace   = 48 * time.Second
	paceBurst   = 10 * time.Second
	slowestPace = 15 * time.Second
	// paceLasts keeps one limit, which another program may have caused, from slowing every run for good.
	paceLasts = 7 * 24 * time.Hour
	// longestWork is when GitHub stops working on a request. Any time beyond it is the network's.
	longestWork = 10 * time.Second
)

// Pace is what a secondary limit taught the client. The zero value holds nothing back.
type Pace struct {
	// PerMinute is how much response time, summed over all requests, may be used in a minute.
	PerMinute time.Duration
	// LimitedAt is the time of the latest secondary limit, on the local clock.
	LimitedAt time.Time
}

func (p Pace) holds(now time.Time) bool {
	return p.PerMinute > 0 && now.Sub(p.LimitedAt).Abs() < paceLasts
}

// slower gives the response time per minute after one more limit.
func (p Pace) slower(now time.Time) time.Duration {
	if !p.holds(now) {
		return firstPace
	}
	return max(slowestPace, p.PerMinute*3/4)
}

// timeToUse is how long so much response time has to be spread out.
func timeToUse(responseTime, perMinute time.Duration) time.Duration {
	return time.Duration(float64(responseTime) / perMinute.Minutes())
}

// Forecast gives how long requests take whose response times add up to so much, at so many at once:
// as things stand, and if GitHub imposes a secondary limit. It leaves out waits for the quota.
func (s Status) Forecast(responseTime time.Duration, atOnce int) (usual, ifLimited time.Duration) {
	now := time.Now()
	usual = responseTime / time.Duration(max(1, atOnce))
	if s.Pace.holds(now) {
		usual = max(usual, timeToUse(responseTime-paceBurst, s.Pace.PerMinute))
	}
	if responseTime <= allowance {
		return usual, usual
	}
	return usual, defaultLimitWait + max(usual, timeToUse(responseTime, s.Pace.slower(now)))
}

// ResumePace takes up the pace of an earlier run, unless the client has met a limit since.
func (c *Client) ResumePace(pace Pace) {
	c.gate.mu.Lock()
	defer c.gate.mu.Unlock()
	if pace.LimitedAt.After(c.gate.pacer.LimitedAt) {
		c.gate.pacer.Pace = pace
	}
}

// pacer spaces requests out, so that their summed response time keeps to a pace. The gate's lock protects it.
type pacer struct {
	Pace
	// freeAt is when the response time used so far will have been made up for.
	freeAt time.Time
	// usualTime is a running mean of response times, which stands in for the requests in flight.
	usualTime time.Duration
	// hasHeldBack is true if a request has had to wait since the latest limit.
	hasHeldBack bool
}

// delay is how long the next request has to wait, if no answer comes meanwhile.
func (p *pacer) delay(inFlight int, now time.Time) time.Duration {
	if !p.holds(now) {
		return 0
	}
	expected := min(p.usualTime, paceBurst/2) * time.Duration(inFlight+1)
	return max(0, p.freeAt.Sub(now)) + timeToUse(expected-paceBurst, p.PerMinute)
}

func (p *pacer) noteResponse(took time.Duration, now time.Time) {
	took = min(took, longestWork)
	p.usualTime += (took - p.usualTime) / 4
	if !p.holds(now) {
		return
	}
	if p.freeAt.Before(now) {
		p.freeAt = now
	}
	p.freeAt = p.freeAt.Add(timeToUse(took, p.PerMinute))
}

// noteLimit sets the pace, or slows it. A limit that came while the pace held nothing back had another cause.
func (p *pacer) noteLimit(now time.Time) {
	if !p.holds(now) || p.hasHeldBack {
		p.PerMinute = p.slower(now)
	}
	p.LimitedAt, p.hasHeldBack = now, false
}
