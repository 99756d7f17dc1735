package mirror

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func longHistory(commits int) *scene {
	s := newScene()
	for range commits {
		s.Advance(time.Minute)
		s.Commit(s.app, s.otter, "Work")
	}
	return s
}

func TestBranchFollowsMergesAndForcePushes(t *testing.T) {
	s := longHistory(150)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.edit(func() {
		// Older than all of the branch, so they are listed last.
		old := func() *world.Commit { return s.NewCommit(s.app, s.heron, "Last year", s.Now.Add(-400*day)) }
		s.MergeWithCommit(s.OpenPull(s.app, s.heron, "Old work", old(), old()), s.otter)
	})
	wantTally(t, g.syncWhole(Request{}), Tally{New: 4})

	g.edit(func() { s.ForcePushDefault(s.app, 2, s.NewCommit(s.app, s.otter, "Rewritten", s.Now)) })
	wantTally(t, g.syncWhole(Request{}), Tally{New: 1, Deleted: 4})

	g.edit(func() { s.Commit(s.app, s.otter, "One more") })
	if done := g.syncWhole(Request{}); done.cost.Rows > 100 {
		t.Errorf("one new commit took %d rows", done.cost.Rows)
	}

	g.edit(func() { s.app.Head = nil })
	wantTally(t, g.syncWhole(Request{}), Tally{Deleted: 151})
}

func TestInterruptedWalkResumes(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*scene)
		maxRows   int
	}{
		"new commit": {func(s *scene) { s.Commit(s.app, s.otter, "New") }, 450},
		"force push": {func(s *scene) { s.ForcePushDefault(s.app, 5, s.NewCommit(s.app, s.otter, "New", s.Now)) }, 2500},
		"old tip collected": {func(s *scene) {
			s.ForcePushDefault(s.app, 5)
			s.app.Commits = s.app.History()
		}, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			s := longHistory(450)
			g := newRig(t, s.World)
			g.interrupt(of("acme"), asking(s.app.Head.OID+" 299"))
			g.wantRows("SELECT count(*), (SELECT count(*) FROM coverage WHERE stream = 'commits') FROM commits", "300 0")
			g.edit(func() { c.meanwhile(s) })
			if done := g.syncWhole(Request{}); done.cost.Rows > c.maxRows {
				t.Errorf("resuming took %d rows, want at most %d", done.cost.Rows, c.maxRows)
			}
		})
	}
}

func TestWalkThatEndedAtATipNowGoneStartsOver(t *testing.T) {
	s := longHistory(150)
	g := newRig(t, s.World)
	g.interrupt(of("acme"), asking(s.app.Head.OID+" 99"))
	for range 2 { // the second resumes at the walk's end, and gets an empty page with no cursor
		g.edit(func() { s.Commit(s.app, s.otter, "New") })
		g.interrupt(Request{}, asking(s.app.Head.OID))
	}
	g.edit(func() {
		s.ForcePushDefault(s.app, 5)
		s.app.Commits = s.app.History()
	})
	g.syncWhole(Request{})
}

// mergeSide merges a commit that was made on top of parent at some time.
func (s *scene) mergeSide(parent *world.Commit, at time.Time) {
	side := s.SideCommit(parent, s.heron, "Side")
	side.CommittedAt = at
	merge := s.Commit(s.app, s.otter, "Merge")
	merge.Parents = append(merge.Parents, side)
}

func TestALongHistoryIsReadInTwoHalves(t *testing.T) {
	s := longHistory(1600)
	s.mergeSide(s.app.History()[5], s.Now.Add(-time.Hour)) // a wrong clock lists it after its parent
	g := newRig(t, s.World)
	var readsOnFromTip atomic.Bool
	g.at(asking(s.app.Head.OID+" 1099"), func() { readsOnFromTip.Store(true) })
	done := g.syncWhole(of("acme"))
	if readsOnFromTip.Load() || done.cost.Rows > 2*(1600+200) { // each commit has a row for its parent
		t.Errorf("the walk from the tip read the older half too: %t; the sync took %d rows", readsOnFromTip.Load(), done.cost.Rows)
	}
	wantTally(t, g.syncWhole(Request{Refetch: true}), Tally{})
}

func TestTheOlderHalfLosesNoCommit(t *testing.T) {
	t.Run("that only a late merge leads to", func(t *testing.T) {
		s := longHistory(1600)
		early := s.app.History()[1200]
		s.mergeSide(early, early.CommittedAt.Add(time.Second))
		newRig(t, s.World).syncWhole(of("acme"))
	})
	t.Run("when the sync is interrupted", func(t *testing.T) {
		s := longHistory(1600)
		g := newRig(t, s.World)
		g.interrupt(of("acme"), asking(s.app.Head.OID+" 699"))
		g.wantRows("SELECT count(*) FROM coverage WHERE stream = 'commits'", "0")
		g.syncWhole(Request{})
	})
	for name, position := range map[string]int{"below a hole at its start": 850, "below a hole at its end": 1550} {
		t.Run(name, func(t *testing.T) {
			s := longHistory(1600)
			g := newRig(t, s.World)
			g.hub.SetFaults(fakehub.Faults{NullIDs: []string{s.app.History()[position].ID}})
			g.sync(of("acme"))
			g.wantRows("SELECT count(*), (SELECT count(*) FROM gaps WHERE stream = 'commits') FROM commits", "1599 1")
		})
	}
}

func TestARepairReadsOnBehindWronglyOldCommits(t *testing.T) {
	s := longHistory(300)
	old := s.Now.AddDate(-5, 0, 0)
	for _, c := range s.app.History()[60:130] {
		c.CommittedAt = old
	}
	g := newRig(t, s.World)
	g.sync(of("acme").with(Choices{Since: new("30d")}))
	g.sync(Request{Verify: true, Repair: true})
	g.wantRows("SELECT count(*) FROM commits", "230")
}
