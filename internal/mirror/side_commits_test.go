package mirror

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// branchOff makes a branch of so many commits, and gives them from the oldest.
func (s *scene) branchOff(base *world.Commit, length int) (commits []*world.Commit) {
	for range length {
		s.Advance(time.Minute)
		base = s.SideCommit(base, s.otter, "Aside")
		commits = append(commits, base)
	}
	return commits
}

func (g *rig) wantSideCommits(commits ...*world.Commit) {
	g.t.Helper()
	var lines []string
	for _, c := range commits {
		lines = append(lines, c.OID+" "+c.Parents[0].OID)
	}
	g.wantRows("SELECT oid, parent_oids[1] FROM side_commits", slices.Sorted(slices.Values(lines))...)
}

func (g *rig) wantNoSideQuestions(request Request) synced {
	g.t.Helper()
	g.at(asking("{oid committedDate parents"), func() { g.t.Error("a side commit was asked for") })
	defer g.at(asking("no such text"), nil)
	return g.sync(request)
}

func TestSideCommitsLeadBackToTheDefaultBranch(t *testing.T) {
	s := longHistory(20)
	long, tagged, previewed, failed := s.branchOff(s.app.Head, 30), s.branchOff(s.app.Head, 2), s.branchOff(s.app.Head, 1), s.branchOff(s.app.Head, 1)
	s.Deploy(long[29], s.otter, "staging")
	s.Release(s.app, s.otter, "v1.0.1").Commit = tagged[1]
	s.Deploy(previewed[0], s.otter, "Preview – app")
	s.SetDeploymentStatus(s.StartDeployment(failed[0], s.otter, "production"), world.Failure)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.wantSideCommits(slices.Concat(long, tagged)...)
	want(t, "gaps", gapNames(g.wantNoSideQuestions(Request{}).Gaps))

	named := Request{}
	named.Project.Delivery.Sources = map[string]config.Source{"acme/*": {Environments: []string{"preview*"}}}
	g.sync(named)
	g.wantSideCommits(slices.Concat(long, tagged, previewed)...)

	g.edit(func() { s.app.Head = long[29] })
	g.wantNoSideQuestions(Request{})
	g.wantSideCommits(slices.Concat(tagged, previewed)...)
}

func TestSideCommitsAreSoughtFromTheFirstRelease(t *testing.T) {
	s := longHistory(3)
	tagged := s.branchOff(s.app.Head, 2)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.wantSideCommits()

	g.edit(func() { s.Release(s.app, s.otter, "v1.0.1").Commit = tagged[1] })
	g.sync(Request{})
	g.wantSideCommits(tagged...)
}

func TestSideCommitsShareRequests(t *testing.T) {
	s := longHistory(5)
	var fixes []*world.Commit
	for range 60 {
		fixes = append(fixes, s.branchOff(s.app.Head, 1)...)
		s.Deploy(fixes[len(fixes)-1], s.otter, "production")
	}
	g := newRig(t, s.World)
	g.sync(of("acme"))
	idle := g.sync(Request{}).cost.Points
	g.exec("DELETE FROM side_commits")
	want(t, "points for 60 branches", []int{g.sync(Request{}).cost.Points - idle}, 1)
	g.wantSideCommits(fixes...)
}

func TestSideCommitThatGitHubLacksIsAGap(t *testing.T) {
	s := longHistory(3)
	fix := s.branchOff(s.app.Head, 1)[0]
	s.Deploy(fix, s.otter, "production")
	s.DiscardCommit(fix)
	g := newRig(t, s.World)
	want(t, "gaps", gapNames(g.sync(of("acme")).Gaps), "acme/app deployments")
	again := g.wantNoSideQuestions(Request{})
	want(t, "gaps that stay", gapNames(again.Gaps), "acme/app deployments")
	want(t, "unread", again.Unread())

	g.edit(func() { s.app.Commits = append(s.app.Commits, fix) })
	g.sync(Request{Full: true})
	g.wantSideCommits(fix)
	g.wantRows("FROM gaps")
}

func TestSideCommitsKeepWhatAForcePushDrops(t *testing.T) {
	s := longHistory(10)
	history := s.app.History()
	s.Deploy(history[1], s.otter, "production")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() {
		s.ForcePushDefault(s.app, 3, s.NewCommit(s.app, s.otter, "Rewritten", s.Now))
		s.app.Commits = s.app.History()
	})
	want(t, "gaps", gapNames(g.wantNoSideQuestions(Request{}).Gaps))
	g.wantSideCommits(history[1], history[2])
}

func TestSideCommitsStopWhereTheStoredHistoryDoes(t *testing.T) {
	s := longHistory(300)
	old := s.branchOff(s.app.Head, 1)[0]
	s.Deploy(old, s.otter, "production")
	s.Advance(60 * day)
	base := s.app.Head
	fix := s.branchOff(base, 1)[0]
	s.Deploy(fix, s.otter, "production")
	g := newRig(t, s.World)
	g.wantNoSideQuestions(of("acme").with(Choices{Skip: listOf("commits")}))

	g.sync(Request{}.with(Choices{Only: listOf("all"), Since: new("30d")}))
	g.wantSideCommits(append(world.GitLog(base)[:4], fix)...) // one page reaches past the start
	g.wantNoSideQuestions(Request{})

	g.sync(Request{}.with(Choices{Since: new("all")}))
	g.wantSideCommits(old, fix)
}

func TestSideCommitsOfALongBranchTakeSeveralSyncs(t *testing.T) {
	s := longHistory(2)
	long := s.branchOff(s.app.Head, 5200)
	s.Deploy(long[5199], s.otter, "production")
	g := newRig(t, s.World)
	if gaps := g.sync(of("acme")).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Reason, "5,000 commits") {
		t.Errorf("gaps are %v", gaps)
	}
	g.sync(Request{})
	g.wantRows("SELECT count(*), (SELECT count(*) FROM gaps) FROM side_commits", "5200 0")
}

func TestReleaseKeepsItsCommitWhenTheTagGoes(t *testing.T) {
	s := longHistory(2)
	release := s.Release(s.app, s.otter, "v1.0.1")
	release.Commit = s.app.Head
	g := newRig(t, s.World)
	g.sync(only("releases"))
	g.edit(func() { release.Commit = nil })
	wantTally(t, g.sync(Request{Full: true}), Tally{})
	g.wantRows("SELECT commit_oid FROM releases", s.app.Head.OID)
	want(t, "findings", g.findings(Request{}))
}
