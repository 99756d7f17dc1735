package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func (s *scene) link(from *world.Item, kind world.LinkKind, to *world.Item) world.Link {
	l := world.Link{From: from, Kind: kind, To: to}
	s.AddLink(l, s.otter)
	return l
}

func TestLinkThatReplacesAnotherLands(t *testing.T) {
	s := newScene()
	open := func() *world.Item { return s.OpenIssue(s.app, s.otter, "Open") }
	spare, closed, other := open(), s.closedIssue(s.app), s.closedIssue(s.app)
	links := []world.Link{
		s.link(open(), world.ParentOf, open()), s.link(open(), world.BlockedBy, open()), s.link(open(), world.DuplicateOf, open()),
		s.link(s.OpenPull(s.app, s.otter, "Keyword"), world.Closes, open()), s.link(s.OpenPull(s.app, s.otter, "By hand"), world.ConnectedTo, open()),
	}
	s.link(open(), world.ConnectedTo, s.OpenPull(s.app, s.otter, "From the issue"))
	onClosed := s.link(closed, world.BlockedBy, other)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	wantTally(t, g.sync(Request{}), Tally{})

	replace := func(l world.Link) {
		s.RemoveLink(l, s.heron)
		s.link(l.From, l.Kind, spare)
	}
	g.edit(func() {
		for _, l := range links {
			replace(l)
		}
	})
	g.syncWhole(Request{})
	g.edit(func() { replace(onClosed) })
	g.syncWhole(Request{Full: true})
}

func TestLinksAreDrainedPast100(t *testing.T) {
	s := newScene()
	epic, spare := s.OpenIssue(s.app, s.otter, "Epic"), s.OpenIssue(s.app, s.otter, "Spare")
	var last world.Link
	for range 105 {
		last = s.link(epic, world.BlockedBy, s.OpenIssue(s.app, s.otter, "Blocker"))
	}
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.edit(func() {
		s.RemoveLink(last, s.otter)
		s.link(epic, world.BlockedBy, spare)
	})
	wantTally(t, g.syncWhole(Request{}), Tally{Changed: 3})
}

func TestOtherEndMayBeUnsyncedOrForbidden(t *testing.T) {
	s := newScene()
	web, issue := s.AddRepository(s.acme, "web"), s.OpenIssue(s.app, s.otter, "Here")
	s.link(issue, world.BlockedBy, s.OpenIssue(web, s.otter, "Blocker"))
	s.link(s.OpenIssue(web, s.otter, "Parent"), world.ParentOf, issue)
	s.link(issue, world.ConnectedTo, s.OpenPull(web, s.otter, "Fix"))
	g := newRig(t, s.World)
	g.syncWhole(of("acme/app"), without(web.ID), noPeople)

	g.hub.SetFaults(fakehub.Faults{Forbidden: []string{web.ID}})
	g.edit(func() { s.Comment(issue, s.otter, "Later") })
	want(t, "unread", g.sync(Request{}).Unread())
	g.wantRows("SELECT type, target_name FROM links", "blocked_by acme/web#1", "closed_by acme/web#3", "connected acme/web#3", "parent acme/web#2")
	g.wantMirror(without(web.ID), noPeople, gap("acme/app#1", "issues", false))
	wantTally(t, g.sync(Request{}), Tally{})

	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{}, without(web.ID), noPeople)
}

// No sync lists the closed ends again, so counts left as they were would fail the checks for good.
func TestDeletedIssueLeavesTheCountsOfItsOtherEnds(t *testing.T) {
	s := newScene()
	doomed, closed, pull := s.OpenIssue(s.app, s.otter, "Doomed"), s.closedIssue(s.app), s.mergedPull(s.app)
	s.link(closed, world.BlockedBy, doomed)
	s.link(closed, world.BlockedBy, s.closedIssue(s.app))
	s.link(pull, world.ConnectedTo, doomed)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.edit(func() { s.DeleteIssue(doomed) })
	g.sync(Request{})
	g.wantRows(`SELECT number, link_count FROM (SELECT id, number, link_count FROM issues UNION ALL SELECT id, number, link_count FROM pull_requests) item
		WHERE link_count <> (SELECT count(*) FROM links WHERE item_id = item.id)`)
	want(t, "findings", g.findings(Request{}))
}
