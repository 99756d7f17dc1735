package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestSinceKeepsOpenItemsAndWideningBackfills(t *testing.T) {
	s := newScene()
	old, open := s.closedIssue(s.app), s.OpenIssue(s.app, s.otter, "Old but open")
	s.Commit(s.app, s.otter, "January")
	s.Advance(40 * day)
	middle := s.closedIssue(s.app)
	s.Advance(40 * day)
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	recentCommits := func(ts tables) { ts["commits"] = ts["commits"][:1] }
	const coverage = `SELECT stream, covered_from::DATE, includes_open FROM coverage
		WHERE stream NOT IN ('boards', 'links') AND covered_to = (SELECT max(started_at) FROM runs)`

	g.syncWhole(of("acme").with(Choices{Since: new("2026-03-01"), NoOpen: new(true)}), without(old.ID, open.ID, middle.ID), recentCommits)
	g.wantRows(coverage, "commits 2026-03-01 true", "deployments 2026-03-01 true", "discussions 2026-03-01 false", "issues 2026-03-01 false", "pulls 2026-03-01 false", "releases <nil> true")

	g.syncWhole(Request{}.with(Choices{NoOpen: new(false)}), without(old.ID, middle.ID), recentCommits)

	wantTally(t, g.syncWhole(Request{}.with(Choices{Since: new("49d")}), without(old.ID), recentCommits), Tally{New: 1})

	// Narrowing drops nothing, and leaves no hole between the last sync and the new date.
	g.edit(func() { s.Comment(middle, s.otter, "In the hole") })
	g.hub.Advance(30 * day)
	g.syncWhole(Request{}.with(Choices{Since: new("1d")}), without(old.ID), recentCommits)
	g.wantRows(coverage, "commits 2026-02-01 true", "deployments 2026-02-01 true", "discussions 2026-02-01 true", "issues 2026-02-01 true", "pulls 2026-02-01 true", "releases <nil> true")

	wantTally(t, g.syncWhole(Request{}.with(Choices{Since: new("all")})), Tally{New: 2})
	g.wantRows(coverage, "commits <nil> true", "deployments <nil> true", "discussions <nil> true", "issues <nil> true", "pulls <nil> true", "releases <nil> true")
}

func TestStreamSwitchedOnLaterGetsItsWholeHistory(t *testing.T) {
	s := newScene()
	pull, issue := s.mergedPull(s.app), s.closedIssue(s.app)
	s.Release(s.app, s.otter, "v1")
	g := newRig(t, s.World)
	g.syncWhole(of("acme").with(Choices{Only: listOf("pulls")}), without(issue.ID), empty("commits", "releases"), noPeople)
	g.wantRows("SELECT stream FROM coverage", "pulls")

	g.edit(func() { s.Comment(pull, s.otter, "While pulls are off") })
	g.sync(Request{}.with(Choices{Skip: listOf("pulls")}))
	g.wantRows("SELECT comment_count FROM pull_requests", "1")

	g.syncWhole(Request{}.with(Choices{Only: listOf("all")}))
}

func TestEachTargetKeepsItsOptions(t *testing.T) {
	s := newScene()
	s.AddRepository(s.otter, "dotfiles")
	s.AddRepository(s.heron, "notes")
	g := newRig(t, s.World)
	const targets = "SELECT name, since, no_open, only_streams, skip_streams, public_only, skip_archived, excludes FROM targets"

	g.sync(of("acme").with(Choices{
		Since: new("90d"), NoOpen: new(true), Only: listOf("pulls"), PublicOnly: new(true), SkipArchived: new(true), Excludes: listOf("x-*"),
	}))
	want(t, "synced", g.sync(of("otter").with(Choices{Skip: listOf("commits")})).Targets, "otter")
	want(t, "synced", g.sync(Request{Configured: []Name{"ACME", "heron"}}).Targets, "acme", "otter", "heron")
	g.wantRows(targets, "acme 90d true [pulls] [] true true [x-*]", "heron <nil> false [] [] false false []", "otter <nil> false [] [commits] false false []")

	g.sync(of("acme").with(Choices{Skip: listOf("people"), Excludes: listOf(""), PublicOnly: new(false)}))
	g.wantRows(targets+" WHERE name = 'acme'", "acme 90d true [] [people] false true []")
}

func TestFiltersChooseRepositories(t *testing.T) {
	s := newScene()
	add := func(name string) *world.Repository {
		r := s.AddRepository(s.acme, name)
		s.closedIssue(r)
		return r
	}
	private, archived, legacy, named := add("secret"), add("attic"), add("Legacy-API"), add("named")
	private.Private, archived.Archived = true, true
	g := newRig(t, s.World)
	filters := Choices{PublicOnly: new(true), SkipArchived: new(true), Excludes: listOf("legacy-*", "ACME/nam?d")}
	g.syncWhole(of("acme").with(filters), without(private.ID, archived.ID, legacy.ID, named.ID))

	// One that a filter now leaves out is not gone, and must not pass for public.
	g.edit(func() { s.app.Private = true })
	want(t, "warnings", g.syncWhole(Request{}, without(private.ID, archived.ID, legacy.ID, named.ID)).shown.Warnings)

	g.syncWhole(Request{}.with(Choices{PublicOnly: new(false), SkipArchived: new(false), Excludes: listOf()}))
}

func TestOverlappingTargetsGetAllThatEitherWants(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	s.Advance(40 * day)
	g := newRig(t, s.World)
	g.sync(of("acme").with(Choices{Since: new("7d")}))
	g.sync(of("acme/app").with(Choices{Only: listOf("issues")}))
	g.edit(func() {
		s.closedIssue(s.app)
		s.Advance(40 * day)
		s.mergedPull(s.app)
	})
	if done := g.sync(Request{}); done.Repositories != 1 {
		t.Errorf("read %d repositories, want 1", done.Repositories)
	}
	g.wantRows("SELECT number FROM issues UNION ALL SELECT number FROM pull_requests", "2", "3")
}
