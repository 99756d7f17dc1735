package commits

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	// paceSample is how many commits show the pace at which a branch gets them.
	paceSample = 300
	// longHistory is how many must seem to be left for a second walk to pay. That costs a page or two more,
	// besides those that both walks read until the branches that lie across the middle have ended.
	longHistory = 1000
)

// olderHalf reads the old part of a long history beside the walk from its tip, since each page has to wait for the one before.
// It is only a shortcut: at any trouble it gives up, and the walk from the tip reads on. So does a sync that resumes that walk.
type olderHalf struct {
	*branch
	walkTip string
	// edge follows the walk from the tip. It is nil if the shortcut is not wanted, or has been given up.
	edge   *frontier
	newest time.Time
	passed int

	hasStarted, isWhole bool
	whenEnded           func(isWhole bool)
}

func (b *branch) newOlderHalf(walkTip string, isWanted bool) *olderHalf {
	o := &olderHalf{branch: b, walkTip: walkTip}
	if isWanted {
		o.edge = newFrontier()
	}
	return o
}

// follow takes a page of the walk from the tip, and counts its commits that the older half has too.
func (o *olderHalf) follow(nodes []*Node) (shared int) {
	if slices.ContainsFunc(nodes, lacksParents) {
		o.giveUp()
	}
	if o.edge == nil || len(nodes) == 0 {
		return 0
	}
	for _, n := range nodes {
		if o.edge.isBehind(n) {
			shared++
		}
		o.edge.pass(n)
	}
	if o.passed == 0 {
		o.newest = nodes[0].CommittedDate
	}
	o.passed += len(nodes)
	o.startIfLong(nodes[len(nodes)-1].CommittedDate)
	return shared
}

func lacksParents(n *Node) bool { return n == nil || !n.Parents.IsWhole() }

// startIfLong goes by dates, as GitHub is slow to count a history. A wrong guess only divides it unevenly.
func (o *olderHalf) startIfLong(reached time.Time) {
	start := slices.MaxFunc([]time.Time{o.from, o.repo.CreatedAt}, time.Time.Compare)
	read, left := o.newest.Sub(reached), reached.Sub(start)
	if !o.hasStarted && left <= 0 { // an imported history, which the edge would only hold in memory
		o.giveUp()
	}
	if o.hasStarted || o.passed < paceSample || read <= 0 || float64(o.passed)*left.Seconds()/read.Seconds() < longHistory {
		return
	}
	o.hasStarted = true
	ask := o.walk("CommitAt", o.walkTip).Ask
	ask.Args = append(ask.Args, batch.Text("until", "GitTimestamp", start.Add(left/2).Format(time.RFC3339)))
	ask.Work, ask.Urgent, ask.MaxTimeouts = commitWork*batch.MaxPage/2, true, 1
	stream.LookUp(o.env.Queue, ask, func(found *historyPage, err error) {
		middle := found.Object.History.Nodes
		if err != nil || o.edge == nil || len(middle) == 0 || middle[0] == nil || o.edge.met[middle[0].OID] {
			o.giveUp()
			return
		}
		o.edge.stopAt(middle[0].OID)
		o.readFrom(middle[0].OID)
	})
}

func (o *olderHalf) readFrom(base string) {
	walk, wanted := o.walk("History", base), &cutoff{from: o.from}
	walk.IsLong = true
	walk.OnPage = func(page *batch.Page[Node], _ []string) (bool, error) {
		if o.edge == nil || len(page.Refusals) > 0 || slices.ContainsFunc(page.Nodes, lacksParents) {
			o.giveUp()
			return false, nil
		}
		nodes := wanted.keep(page.Nodes)
		o.save(nodes, o.walkTip, nil)
		o.env.Tracker.Task(name).Advance(len(nodes))
		return !wanted.isPassed(), nil
	}
	walk.OnEnd = func(listErr error) error {
		o.isWhole = listErr == nil && o.edge != nil
		if !o.isWhole {
			o.giveUp()
		}
		if o.whenEnded != nil {
			o.whenEnded(o.isWhole)
		}
		return nil
	}
	walk.Start(o.env.Queue)
}

func (o *olderHalf) giveUp() { o.edge = nil }

func (o *olderHalf) isAllThatIsLeft() bool { return o.edge != nil && o.edge.isClosed() }

// await is for a walk that has found isAllThatIsLeft. It calls then once the older half has ended.
func (o *olderHalf) await(then func(isWhole bool)) {
	if o.isWhole {
		then(true)
		return
	}
	o.whenEnded = then
}
