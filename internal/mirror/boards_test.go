package mirror

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func (s *scene) cardIn(b *world.Board, it *world.Item, status string) *world.Card {
	c := s.AddCard(b, it, s.otter)
	s.MoveCard(c, s.otter, status)
	return c
}

// counting counts the coming requests that hold a text.
func (g *rig) counting(text string) *atomic.Int32 {
	var n atomic.Int32
	g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if asking(text)(request) {
			n.Add(1)
		}
	}})
	return &n
}

func TestEveryKindOfCardAndValueIsStored(t *testing.T) {
	s := newScene()
	b, issue, pull := s.AddBoard(s.acme, "Plan"), s.closedIssue(s.app), s.OpenPull(s.app, s.otter, "Open")
	s.Label(issue, s.otter, "bug")
	s.Assign(issue, s.otter, s.heron)
	s.SetMilestone(issue, s.otter, "v1")
	s.RequestTeamReview(pull, s.otter, s.core)
	s.AddLink(world.Link{From: pull, Kind: world.Closes, To: issue}, s.otter)
	c := s.cardIn(b, issue, "Done")
	for kind, value := range map[world.FieldType]string{
		world.TextField: "it's", world.NumberField: "0", world.DateField: "2026-03-05", world.MultiSelectField: "Red, Green", world.IterationField: "Sprint 1",
	} {
		s.SetField(c, s.AddField(b, string(kind), kind).Name, value)
	}
	s.cardIn(b, pull, "Todo").Archived = true
	draft := s.AddDraftCard(b, s.otter, "Idea")
	s.AddDraftCard(b, s.otter, "Secret").Redacted = true
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.wantRows("SELECT type, is_archived FROM cards", "DRAFT_ISSUE false", "ISSUE false", "PULL_REQUEST true", "REDACTED false")

	g.edit(func() { s.ConvertDraftCard(draft, s.otter, s.app) })
	g.syncWhole(Request{})
}

func TestRepositoryTargetReadsOnlyItsBoards(t *testing.T) {
	s := newScene()
	s.AddBoard(s.acme, "Other")
	s.AddBoard(s.acme, "Linked").Repositories = []*world.Repository{s.app}
	g := newRig(t, s.World)
	g.sync(of("acme/app"))
	g.wantRows("SELECT title FROM boards", "Linked")
}

func TestCardDraggedDuringASweepIsNotLost(t *testing.T) {
	s := newScene()
	b := s.AddBoard(s.acme, "Plan")
	for range 120 {
		s.AddDraftCard(b, s.otter, "Idea")
	}
	g := newRig(t, s.World)
	for _, wanted := range []Tally{{New: 120}, {}} {
		var pages atomic.Int32
		g.at(func(request fakehub.Request) bool { return asking("CardPage")(request) && pages.Add(1) == 2 },
			func() { g.hub.Edit(func(*world.World) { s.DragCard(b.Cards[119], 0) }) })
		wantTally(t, g.syncWhole(of("acme")), wanted)
		if pages.Load() < 3 {
			t.Errorf("%d pages were read, so the drag hid nothing", pages.Load())
		}
	}
}

func TestUnreadableBoardsKeepTheirCards(t *testing.T) {
	s := newScene()
	b, issue := s.AddBoard(s.acme, "Plan"), s.closedIssue(s.app)
	c := s.cardIn(b, issue, "Todo")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	const kept = "SELECT status, (SELECT count(*) FROM events WHERE board_id IS NOT NULL), (SELECT count(*) FROM card_values) FROM cards"
	for _, loss := range []struct {
		faults  fakehub.Faults
		warning string
	}{
		{fakehub.Faults{Scopes: []string{"repo", "read:org"}}, "gh auth refresh -s read:project"},
		{fakehub.Faults{BoardsForbidden: true}, "boards"},
		{fakehub.Faults{Hidden: []string{b.ID}}, "its cards and history stay"},
	} {
		t.Log(loss.warning)
		g.hub.SetFaults(loss.faults)
		g.edit(func() { s.Retitle(issue, s.otter, loss.warning) })
		done := g.sync(Request{})
		want(t, "unread", done.Unread())
		wantWarning(t, done, loss.warning)
		g.wantRows(kept, "Todo 2 3")
		g.wantRows("SELECT title FROM issues", loss.warning)
	}
	g.hub.SetFaults(fakehub.Faults{})
	g.edit(func() { s.MoveCard(c, s.otter, "Done") })
	g.syncWhole(Request{})
}

func TestCardsBringOldItemsInAndKeepThemCurrent(t *testing.T) {
	s := newScene()
	b, left, web := s.AddBoard(s.acme, "Plan"), s.closedIssue(s.app), s.AddRepository(s.acme, "web")
	moved, removed := s.cardIn(b, s.closedIssue(s.app), "Todo"), s.cardIn(b, s.OpenPull(s.app, s.otter, "Dropped"), "Todo")
	s.Close(removed.Item, s.otter)
	s.cardIn(b, s.closedIssue(web), "Todo")
	s.Advance(100 * day)
	g := newRig(t, s.World)
	g.sync(of("acme").with(Choices{Since: new("7d"), Excludes: listOf("web")}))
	g.wantRows("SELECT number FROM issues UNION ALL SELECT number FROM pull_requests", "2", "3")
	g.wantRows("SELECT item_name FROM cards", "acme/app#2", "acme/app#3", "acme/web#1")

	timelines := g.counting("timelineItems(")
	wantTally(t, g.sync(Request{}), Tally{})
	if timelines.Load() > 0 {
		t.Errorf("untouched cards cost %d requests for timelines", timelines.Load())
	}

	g.edit(func() {
		s.MoveCard(moved, s.heron, "Done")
		s.RemoveCard(removed, s.heron)
		s.cardIn(b, left, "Todo")
	})
	g.syncWhole(Request{}.with(Choices{Excludes: listOf()}), empty("commits"))
}

func TestEachChangeOfACardIsKept(t *testing.T) {
	s := newScene()
	b := s.AddBoard(s.acme, "Plan")
	s.AddField(b, "Size", world.NumberField)
	c := s.cardIn(b, s.closedIssue(s.app), "Todo")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	for _, change := range []func(){
		func() { s.SetField(c, "Size", "3"); s.MoveCard(c, s.otter, "Done") },
		func() { s.SetField(c, "Size", ""); c.Archived = true },
		func() { s.WithoutEvents(func() { s.RemoveCard(c, s.otter) }) },
	} {
		g.edit(change)
		g.syncWhole(Request{})
	}
	g.wantRows("SELECT hour(noticed_at), hour(changed_at), concat_ws(' ', change, field, previous_value || '>', value) FROM card_changes", strings.Split(
		"1 0 added|1 0 field Status Todo|3 2 field Size 3|3 2 field Status Todo> Done|5 5 archived|5 5 field Size 3>|7 7 removed", "|")...)
}

func TestARenamedColumnKeepsItsStays(t *testing.T) {
	s := newScene()
	b := s.AddBoard(s.acme, "Plan")
	c := s.cardIn(b, s.closedIssue(s.app), "Todo")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() { s.MoveCard(c, s.otter, "Done") })
	g.sync(Request{})
	g.edit(func() {
		for _, option := range b.Field(world.StatusField).Options {
			if option.Name == "Todo" || option.Name == "Done" {
				option.Name += " here"
			}
		}
	})
	for range 2 {
		g.syncWhole(Request{})
		g.wantRows("SELECT previous_name, name FROM column_renames", "Done Done here", "Todo Todo here")
		g.wantRows("SELECT status, category, hour(started_at) FROM status_spans", "Done here done 2", "Todo here new 0")
	}
}

func TestOldServerStillGivesCardsAndClosingReferences(t *testing.T) {
	s := newScene()
	b, issue := s.AddBoard(s.acme, "Plan"), s.closedIssue(s.app)
	s.cardIn(b, issue, "Todo")
	archived := s.cardIn(b, s.closedIssue(s.app), "Done")
	s.AddLink(world.Link{From: s.OpenPull(s.app, s.otter, "Fix"), Kind: world.Closes, To: issue}, s.otter)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{OldEnterprise: true})
	want(t, "unread", g.sync(of("acme")).Unread())
	g.wantRows("SELECT type FROM links", "closes")

	g.edit(func() { archived.Archived = true })
	g.sync(Request{})
	g.wantRows("SELECT status, is_archived FROM cards", "Done true", "Todo false")
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
}
