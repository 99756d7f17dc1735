package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

var (
	narrowToken = fakehub.Faults{Scopes: []string{"repo"}}
	wideToken   = fakehub.Faults{Scopes: []string{"repo", "read:org", "read:project"}}
	oldServer   = fakehub.Faults{OldEnterprise: true}
)

// newFeatureRig has a row for each kind of feature, and a change that touches them all.
func newFeatureRig(t *testing.T) (g *rig, change func()) {
	t.Helper()
	s := newScene()
	board := s.AddBoard(s.acme, "Plan")
	change = func() {
		issue := s.OpenIssue(s.app, s.otter, "Typed")
		s.SetType(issue, s.otter, "Bug")
		s.link(issue, world.ParentOf, s.closedIssue(s.app))
		s.cardIn(board, issue, "Todo")
		s.mergedPull(s.app)
	}
	change()
	return newRig(t, s.World), change
}

func TestIdleSyncDoesNotAskAgainForWhatIsMissing(t *testing.T) {
	for name, faults := range map[string]fakehub.Faults{"narrow token": narrowToken, "old server": oldServer} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			s.mergedPull(s.app)
			s.OpenIssue(s.app, s.otter, "Open")
			g := newRig(t, s.World)
			g.hub.SetFaults(faults)
			first := g.sync(of("acme/app"))
			const gaps = "SELECT subject, stream, reason, remedy FROM gaps"
			firstGaps := g.query(gaps)

			g.options.Credentials = github.StaticToken("a-renewed-token")
			idle := g.sync(Request{})
			want(t, "requests and refusals", []int{idle.cost.Requests, idle.cost.Rejected}, 2, 0)
			want(t, "warnings", idle.shown.Warnings, first.shown.Warnings...)
			g.wantRows(gaps, firstGaps...)

			asksAgain := func(request Request) bool { return g.sync(request).cost.Rejected > 0 }
			full := asksAgain(Request{Full: true})
			g.hub.Advance(6 * day)
			withinTheWeek := asksAgain(Request{})
			g.hub.Advance(2 * day)
			want(t, "asks again under --full, within a week, after it, and straight after that",
				[]bool{full, withinTheWeek, asksAgain(Request{}), asksAgain(Request{})}, true, false, true, false)
		})
	}
}

func TestLostAndRegainedFeaturesAreNoticedByTheNextSync(t *testing.T) {
	silently := func(faults fakehub.Faults) fakehub.Faults {
		faults.OmitIdentity = true
		return faults
	}
	for name, c := range map[string]struct{ with, without fakehub.Faults }{
		"scopes":                 {wideToken, narrowToken},
		"a token with no scopes": {fakehub.Faults{}, narrowToken},
		"scopes with no header":  {silently(wideToken), silently(narrowToken)},
		"server":                 {fakehub.Faults{}, oldServer},
		"server with no header":  {fakehub.Faults{}, silently(oldServer)},
	} {
		t.Run(name, func(t *testing.T) {
			g, change := newFeatureRig(t)
			g.hub.SetFaults(c.with)
			g.syncWhole(of("acme"))

			g.hub.SetFaults(c.without)
			fresh := g.beside().sync(of("acme"))
			for range 2 {
				g.edit(change)
				done := g.sync(Request{})
				want(t, "unread", done.Unread())
				want(t, "gaps, against those of a first sync", gapNames(done.Gaps), gapNames(fresh.Gaps)...)
			}
			g.wantRows("SELECT (SELECT count(*) FROM issues), count(*) FROM cards WHERE number = 1", "6 1")

			g.hub.SetFaults(c.with)
			g.syncWhole(Request{})
		})
	}
}

func TestFeatureLostDuringASyncLeavesAGapAndIsReadOnceItIsBack(t *testing.T) {
	for name, faults := range map[string]fakehub.Faults{"scopes": narrowToken, "server": oldServer} {
		t.Run(name, func(t *testing.T) {
			g, change := newFeatureRig(t)
			g.syncWhole(of("acme"))
			g.edit(change)
			g.at(asking("timelineItems"), func() { g.hub.SetFaults(faults) })
			if done := g.sync(Request{}); len(done.Gaps) == 0 {
				t.Error("the sync met no gap")
			}
			want(t, "unread at the next sync", g.sync(Request{}).Unread())
			g.wantRows("SELECT (SELECT count(*) FROM issues), count(*) FROM pull_requests", "4 2")
			g.hub.SetFaults(fakehub.Faults{})
			g.syncWhole(Request{})
		})
	}
}
