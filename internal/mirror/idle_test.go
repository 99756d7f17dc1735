package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

func TestIdleSyncOfOneRepositoryTakesTwoRequests(t *testing.T) {
	s := newScene()
	for range 30 {
		s.mergedPull(s.app)
	}
	issue := s.OpenIssue(s.app, s.otter, "Open")
	s.link(s.OpenPull(s.app, s.otter, "Fix"), world.Closes, issue)
	s.link(issue, world.BlockedBy, s.closedIssue(s.app))
	g := newRig(t, s.World)
	g.syncWhole(of("acme/app"), noPeople)
	requests := func(request Request) int { return g.sync(request).cost.Requests }
	plain, byName := requests(Request{}), requests(of("acme/app"))

	g.hub.Edit(func(*world.World) { s.mergedPull(s.app) })
	g.syncWhole(Request{}, noPeople)
	afterAChange := requests(Request{})

	g.options.Credentials = github.StaticToken("github_pat_test")
	want(t, "requests: plain, by name, straight after a change, and with a fine-grained token",
		[]int{plain, byName, afterAChange, requests(Request{})}, 2, 2, 2, 2)
}

func TestIdleSyncOfManyRepositoriesTakesFewRequests(t *testing.T) {
	g := newRig(t, sample.Many(200))
	g.sync(of("acme"))
	idle := g.syncWhole(Request{})
	wantTally(t, idle, Tally{})
	if idle.cost.Requests > 25 {
		t.Errorf("it took %d requests, want at most 25", idle.cost.Requests)
	}
	t.Logf("%+v", idle.cost)
}
