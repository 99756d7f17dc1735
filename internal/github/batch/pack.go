package batch

import "slices"

const (
	// maxConnections is the most that GitHub's formula still rounds to one point.
	maxConnections = 149
	// MaxTimelines is the most that came back whole in published measurements.
	// Beyond it GitHub shortens them without an error.
	MaxTimelines = 25
	// maxWork keeps a request at about 3 of the 10 seconds that GitHub allows.
	maxWork = 3000
	// lookahead bounds the search for asks that still fit.
	lookahead = 200
	// fewAsks is about two requests' worth of items.
	fewAsks = 2 * MaxTimelines
)

// load is what a request weighs so far, and the limits that its asks have set.
type load struct {
	asks                         []*Ask
	connections, timelines, work int
	maxPeers, maxTimelines       int
	// scale is the share of a full request that it may take up.
	scale float64
	// isProbe marks a request that is larger than is usual at present.
	isProbe bool
}

// isHalf reports whether the halving of a failed request has set its size.
func (d *load) isHalf() bool { return len(d.asks) == d.maxPeers }

// isLast reports whether none of its answers is likely to lead to further asks.
func (d *load) isLast() bool {
	return !slices.ContainsFunc(d.asks, func(ask *Ask) bool { return !ask.IsLast })
}

// size is the share of a full request that it does take up.
func (d *load) size() float64 { return max(float64(d.connections)/maxConnections, WorkShare(d.work)) }

// Connections gives what an ask adds to GitHub's cost formula, in which 100 make a point.
func (l *Library) Connections(ask *Ask) int {
	return l.selection(ask.Fragments).connections.at(ask.First)
}

func (l *Library) timelines(ask *Ask) int { return l.selection(ask.Fragments).timelines.at(ask.First) }

// WorkShare gives the part of one full request that so much work takes up.
func WorkShare(work int) float64 { return float64(work) / maxWork }

// Share gives the part of one full request that an ask takes up, with the connections that follow from it.
func (l *Library) Share(ask *Ask, followUps int) float64 {
	return max(
		float64(l.Connections(ask)+followUps)/maxConnections,
		float64(l.timelines(ask))/MaxTimelines,
		WorkShare(ask.Work),
	)
}

// tighter returns the lower of two limits, where 0 is none.
func tighter(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// tryAdd adds the ask if it fits, and reports whether it did. Any ask fits an empty request.
func (d *load) tryAdd(library *Library, ask *Ask) bool {
	selected := library.selection(ask.Fragments)
	connections := d.connections + selected.connections.at(ask.First)
	timelines := d.timelines + selected.timelines.at(ask.First)
	work := d.work + ask.Work
	maxPeers, maxTimelines := tighter(d.maxPeers, ask.maxPeers), tighter(d.maxTimelines, ask.MaxTimelines)
	fits := float64(connections) <= maxConnections*d.scale && float64(work) <= maxWork*d.scale &&
		timelines <= maxTimelines && (maxPeers == 0 || len(d.asks) < maxPeers)
	if !fits && len(d.asks) > 0 {
		return false
	}
	d.asks = append(d.asks, ask)
	d.connections, d.timelines, d.work, d.maxPeers, d.maxTimelines = connections, timelines, work, maxPeers, maxTimelines
	return true
}

// laneOrder puts urgent asks first, but not before the last few others: those would be kept out to the end,
// and what follows from them would then take round trips of its own. The halves of a failed request always go first.
func (q *Queue) laneOrder() []int {
	urgent := q.lanes[urgentLane]
	if len(q.lanes[normalLane]) <= fewAsks && len(urgent) > 0 && urgent[0].maxPeers == 0 {
		return []int{normalLane, urgentLane}
	}
	return []int{urgentLane, normalLane}
}

// pack takes the next request's asks off the queue. While other requests are out or calls wait, one that
// is not full waits for them, if their answers may bring asks to fill it.
func (q *Queue) pack() *load {
	d := &load{scale: q.sizer.allowed(), maxTimelines: q.maxTimelines}
	var passed [len(q.lanes)][]*Ask
	var reached [len(q.lanes)]int
	isFull := false
	for _, lane := range q.laneOrder() {
		for _, ask := range q.lanes[lane] {
			if len(passed[lane]) == lookahead {
				break
			}
			reached[lane]++
			q.pages.lower(ask)
			wasAdded := d.tryAdd(q.library, ask)
			if !wasAdded {
				passed[lane], isFull = append(passed[lane], ask), true
			}
		}
	}
	expectsMore := q.inFlight > q.lastInFlight || q.hasCalls()
	if len(d.asks) == 0 || (expectsMore && !isFull && float64(d.work) < maxWork*d.scale*2/3) {
		return nil
	}
	for lane := range q.lanes {
		rest := reached[lane] - len(passed[lane])
		copy(q.lanes[lane][rest:], passed[lane])
		clear(q.lanes[lane][:rest])
		q.lanes[lane] = q.lanes[lane][rest:]
	}
	return d
}
