package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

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
	g.wantRows(damagedItems)
}
