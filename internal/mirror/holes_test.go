package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/check"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const missingTables = "SELECT DISTINCT unnest(missing_from) FROM gaps WHERE NOT is_retryable"

func (g *rig) wantChecksToPass() {
	g.t.Helper()
	results, err := check.Run(g.t.Context(), g.warehouse, nil, 5)
	if err != nil {
		g.t.Fatal(err)
	}
	for _, result := range results {
		if result.Count > 0 {
			g.t.Errorf("%s finds %+v", result.Name, result.Findings)
		}
	}
}

func anyGaps(g *rig) func(tables) {
	return func(ts tables) { ts["gaps"] = g.stored()["gaps"] }
}

func TestNullRowsCostOnlyThemselves(t *testing.T) {
	s := newScene()
	commit, release := s.Commit(s.app, s.otter, "First"), s.Release(s.app, s.otter, "v1")
	s.Commit(s.app, s.otter, "Second")
	pull := s.OpenPull(s.app, s.otter, "Busy")
	s.Push(pull)
	s.Label(pull, s.otter, "bug")
	s.Label(pull, s.otter, "small")
	s.Assign(pull, s.otter, s.heron)
	comment, review := s.Comment(pull, s.heron, "Lost"), s.Review(pull, s.heron, "COMMENTED", "Lost", "Inline")
	s.Comment(pull, s.heron, "Kept")
	board := s.AddBoard(s.acme, "Plan")
	card, field := s.cardIn(board, s.closedIssue(s.app), "Done"), s.AddField(board, "Notes", world.TextField)
	s.cardIn(board, pull, "Todo")
	faults := fakehub.Faults{NullIDs: []string{
		commit.ID, release.ID, comment.ID, review.ID, card.ID, field.ID, pull.Commits[0].ID, pull.Events[0].ID, s.app.Labels[0].ID,
		s.heron.ID, s.AddTeam(s.acme, "Lost", s.otter).ID,
	}}
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.hub.SetFaults(faults)
	want(t, "unread", g.sync(Request{Refetch: true}).Unread())
	g.wantMirror(anyGaps(g))

	fresh := g.beside()
	want(t, "unread", fresh.sync(of("acme")).Unread())
	fresh.wantRows("SELECT body FROM comments", "Done", "Kept")
	fresh.wantRows("SELECT headline, parent_oids IS NULL FROM commits", "Second true")
	fresh.wantRows("SELECT (SELECT count(*) FROM org_members), (SELECT count(*) FROM teams), (SELECT count(*) FROM cards), count(*) FROM labels", "1 1 1 1")
	fresh.wantRows(missingTables, "board_fields", "board_options", "card_changes", "card_values", "cards", "comments", "commits", "events",
		"item_assignees", "item_labels", "labels", "org_members", "pull_request_commits", "releases", "review_comments", "reviews", "team_members", "teams")
	fresh.wantChecksToPass()

	g.hub.SetFaults(fakehub.Faults{})
	fresh.sync(Request{})
	fresh.wantRows("SELECT stream FROM gaps", "commits")
	fresh.syncWhole(Request{Full: true})
}

func TestTimelineThatAlwaysFailsCostsOnlyItsEvents(t *testing.T) {
	s := newScene()
	stored := s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	var unseen *world.Item
	g.edit(func() {
		s.Comment(stored, s.otter, "Later")
		unseen = s.closedIssue(s.app)
	})
	g.hub.SetFaults(fakehub.Faults{BrokenTimelines: []string{stored.ID, unseen.ID}})
	want(t, "unread", g.sync(Request{}).Unread())
	g.wantMirror(without(unseen.Events[0].ID), gap("acme/app#1", "pulls", false), gap("acme/app#2", "issues", false))
	g.wantRows(missingTables, "events")
	g.wantChecksToPass()
	if later := g.sync(Request{}); later.cost.Faults != 2 {
		t.Errorf("a later sync met %d timeouts, want one for each item", later.cost.Faults)
	}

	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
}

func TestNoContentsPermissionCostsOnlyCommitsAndReleases(t *testing.T) {
	s := newScene()
	s.Release(s.app, s.otter, "v1")
	s.mergedPull(s.app)
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{ContentsForbidden: true})
	done := g.sync(of("acme"))
	want(t, "unread", done.Unread())
	wantWarning(t, done, "the Contents permission")
	want(t, "gaps", gapNames(done.Gaps), "acme/app commits", "acme/app releases", "acme/app#1 pulls", "acme/app#2 pulls")
	g.wantRows(missingTables, "pull_request_commits")
	g.wantRows("SELECT count(*), (SELECT count(*) FROM comments) FROM pull_requests", "2 2")
	g.wantChecksToPass()

	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
	g.hub.SetFaults(fakehub.Faults{ContentsForbidden: true})
	g.sync(Request{Refetch: true})
	g.wantMirror(anyGaps(g))
}

func TestRefusedBoardEventNamesProjects(t *testing.T) {
	s := newScene()
	issue := s.closedIssue(s.app)
	s.AddCard(s.AddBoard(s.acme, "Plan"), issue, s.otter)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{RefusedIDs: []string{issue.Events[1].ID}})
	done := g.sync(of("acme"))
	want(t, "unread", done.Unread())
	wantWarning(t, done, "the Projects permission")
	g.wantRows("SELECT count(*) FROM events WHERE type = 'ClosedEvent'", "1")
}

func TestRefusedListingsNameTheirPermissionAndHeal(t *testing.T) {
	s := newScene()
	faults := fakehub.Faults{RefusedIDs: []string{s.closedIssue(s.app).ID, s.Release(s.app, s.otter, "v1").ID}}
	s.Release(s.app, s.otter, "v2")
	g := newRig(t, s.World)
	g.hub.SetFaults(faults)
	want(t, "unread", g.sync(of("acme")).Unread())
	g.wantRows("SELECT stream, regexp_extract(remedy, '(\\w+) permission', 1) FROM gaps", "issues Issues", "releases Contents")
	g.wantRows("SELECT tag FROM releases", "v2")
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
}

func TestClosedItemWithNoClosingTimeTakesItsEvents(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	issue := s.closedIssue(s.app)
	s.Advance(day)
	s.Reopen(issue, s.otter)
	s.Advance(day)
	s.Close(issue, s.otter)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{NoClosedAt: true})
	g.syncWhole(of("acme"))
}

func TestAFailingTimelineKeepsTheClosingTimeThatItOnceGave(t *testing.T) {
	s := newScene()
	issue := s.closedIssue(s.app)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{NoClosedAt: true})
	g.syncWhole(of("acme"))
	g.hub.SetFaults(fakehub.Faults{NoClosedAt: true, BrokenTimelines: []string{issue.ID}})
	g.sync(Request{Refetch: true})
	g.wantMirror(anyGaps(g))
}

func TestNullRepositoriesAndBoardsBlameNoToken(t *testing.T) {
	s := newScene()
	faults := fakehub.Faults{NullIDs: []string{s.app.ID, s.AddBoard(s.acme, "Plan").ID}}
	g := newRig(t, s.World)
	g.hub.SetFaults(faults)
	want(t, "unread", g.sync(of("acme")).Unread())
	g.wantRows("SELECT stream FROM gaps WHERE reason LIKE '%gives no reason' AND remedy LIKE 'none needed%'", "all", "boards")
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})

	g.hub.SetFaults(fakehub.Faults{NullIDs: []string{s.app.ID}})
	g.syncWhole(Request{}) // a stored repository is read by its id
}

func TestTheGapOfANullItemEndsWhenTheItemComes(t *testing.T) {
	s := newScene()
	s.closedIssue(s.app)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	var late *world.Item
	g.edit(func() { late = s.closedIssue(s.app) })
	g.hub.SetFaults(fakehub.Faults{NullIDs: []string{late.ID}})
	want(t, "gaps", gapNames(g.sync(Request{}).Gaps), "acme/app issues")
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
}

func TestANullAmongUnchangedItemsIsNoGap(t *testing.T) {
	s := newScene()
	issues := s.closedIssues(3)
	s.Advance(day)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.hub.SetFaults(fakehub.Faults{NullIDs: []string{issues[1].ID}})
	g.syncWhole(Request{})
}
