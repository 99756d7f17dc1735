package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestSwitchingItemsOffDeletesNone(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	s.closedIssue(s.app)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	pulls, issues := s.app.Pulls, s.app.Issues
	g.edit(func() { s.app.Pulls, s.app.Issues, s.app.PullsDisabled, s.app.IssuesDisabled = nil, nil, true, true })
	wantTally(t, g.sync(Request{Full: true}), Tally{})
	g.edit(func() {
		s.app.Pulls, s.app.Issues, s.app.PullsDisabled, s.app.IssuesDisabled = pulls, issues, false, false
	})
	wantTally(t, g.syncWhole(Request{}), Tally{})
}

func TestRenamedLabelsReachClosedItems(t *testing.T) {
	s := newScene()
	s.Label(s.closedIssue(s.app), s.otter, "bug")
	s.Label(s.mergedPull(s.app), s.otter, "defect")
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.edit(func() { s.app.Labels[0].Name, s.app.Labels[1].Name = "defect", "it's fixed" })
	g.syncWhole(Request{})
}

func TestOutsidersTokenKeepsTeams(t *testing.T) {
	g := newRig(t, newScene().World)
	g.syncWhole(of("acme"))
	g.hub.SetFaults(fakehub.Faults{Outsider: true})
	g.sync(Request{})
	g.wantMirror(gap("acme", "people", false))
}

func TestItemThatJumpsAheadOfTheCursorIsStillListed(t *testing.T) {
	s := newScene()
	oldest := s.closedIssue(s.app)
	for range 120 {
		s.Advance(day)
		s.OpenIssue(s.app, s.otter, "Open")
	}
	g := newRig(t, s.World)
	pages := 0
	g.at(func(request fakehub.Request) bool {
		if asking("IssuePage")(request) {
			pages++
		}
		return pages == 2
	}, func() { g.hub.Edit(func(*world.World) { s.Comment(oldest, s.heron, "Late") }) })
	g.options.Concurrency = 1
	g.syncWhole(of("acme"))
}

func TestOldOpenItemThatAppearsLaterIsFetched(t *testing.T) {
	s := newScene()
	s.OpenIssue(s.app, s.otter, "Imported")
	s.Advance(100 * day)
	s.closedIssue(s.app)
	all := s.app.Issues
	s.app.Issues = all[1:]
	g := newRig(t, s.World)
	g.sync(of("acme").with(Choices{Since: new("30d")}))
	g.edit(func() { s.app.Issues = all })
	g.syncWhole(Request{})
}

func TestForgetTakesTheDeletedOfTwoNamesakes(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() {
		s.DeleteRepository(s.app)
		s.mergedPull(s.AddRepository(s.acme, "app"))
	})
	g.sync(Request{})
	g.forget("acme/app", true)
	g.wantMirror()
}

func TestForgottenRepositoryStaysOutUntilNamed(t *testing.T) {
	s := newScene()
	s.OpenIssue(s.app, s.otter, "Open")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.forget("acme/app", true)
	g.edit(func() { s.RenameRepository(s.app, "renamed") })
	g.syncWhole(of("acme").with(Choices{Excludes: listOf("other-*")}), without(s.app.ID))
	g.syncWhole(of("acme/renamed"))
}

func TestEventsThatNameADeletedItemGo(t *testing.T) {
	for name, destroy := range map[string]func(*scene, *world.Item){
		"issue":      func(s *scene, it *world.Item) { s.DeleteIssue(it) },
		"repository": func(s *scene, it *world.Item) { s.DeleteRepository(it.Repository) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			link := world.Link{From: s.mergedPull(s.app), Kind: world.ConnectedTo, To: s.closedIssue(s.AddRepository(s.acme, "web"))}
			s.AddLink(link, s.otter)
			s.RemoveLink(link, s.otter)
			g := newRig(t, s.World)
			g.syncWhole(of("acme"))
			g.edit(func() { destroy(s, link.To) })
			g.syncWhole(Request{})
		})
	}
}
