package mirror

import (
	"testing"
	"time"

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
