package mirror

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
)

func TestStoredPullRequestsGainTheirClosers(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	s.Close(s.OpenPull(s.app, s.otter, "Rejected"), s.heron)
	for range 60 {
		s.CloseByCommit(s.OpenPull(s.app, s.otter, "Landed"), s.heron)
	}
	g := newRig(t, s.World)
	request := of("acme")
	request.Project.Conventions = config.Conventions{MergedByCommit: true}
	g.syncWhole(request)
	const merges = "SELECT count(merged_at), count(*) FILTER (may_be_merged) FROM pull_request_flow"
	g.wantRows(merges, "61 0")
	idle := g.sync(request).cost.Requests

	g.exec("UPDATE events SET closer_type = NULL, closer_id = NULL WHERE item_id IN (SELECT id FROM pull_requests WHERE state = 'CLOSED')",
		"UPDATE pull_request_digests SET closer_type = 'unread' WHERE closer_type IS NOT NULL")
	g.wantRows(merges, "1 61")
	g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if strings.Contains(request.Query, "timelineItems") {
			t.Error("a timeline was fetched again")
		}
	}})
	if extra := g.syncWhole(request).cost.Requests - idle; extra > 1 {
		t.Errorf("61 closers took %d requests", extra)
	}
	g.wantRows(merges, "61 0")
}

func TestHiddenCloserIsUnknownAndErasesNoStoredOne(t *testing.T) {
	s := newScene()
	s.CloseByCommit(s.OpenPull(s.app, s.otter, "Landed"), s.heron)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.hub.SetFaults(fakehub.Faults{ContentsForbidden: true})
	const closer = "SELECT closer_type FROM pull_request_digests"
	g.sync(Request{Refetch: true, Full: true})
	g.wantRows(closer, "Commit")

	fresh := g.beside()
	fresh.sync(of("acme"))
	fresh.wantRows(closer, "hidden")
	fresh.exec("UPDATE events SET closer_type = NULL")
	fresh.sync(Request{})
	fresh.wantRows("SELECT closer_type FROM events", "hidden")

	g.hub.SetFaults(fakehub.Faults{})
	fresh.syncWhole(Request{})
}
