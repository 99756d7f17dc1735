package mirror

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// deploy makes deployments of a new commit, an hour apart.
func (s *scene) deploy(count int, environment string) (made []*world.Deployment) {
	commit := s.Commit(s.app, s.otter, "Ship")
	for range count {
		s.Advance(time.Hour)
		made = append(made, s.Deploy(commit, s.otter, environment))
	}
	return made
}

func (g *rig) wantDeployments(all ...*world.Deployment) {
	g.t.Helper()
	var lines []string
	for _, d := range all {
		lines = append(lines, fmt.Sprint(d.ID, " ", d.State(), " ", len(d.Statuses)))
	}
	stored := g.query("SELECT id, state, (SELECT count(*) FROM deployment_statuses WHERE deployment_id = d.id) FROM deployments d")
	want(g.t, "deployments", stored, slices.Sorted(slices.Values(lines))...)
}

func (g *rig) wantDeploymentsFrom(from time.Time) {
	g.t.Helper()
	g.wantRows("SELECT coalesce(covered_from, '0001-01-01')::DATE::VARCHAR FROM coverage WHERE stream = 'deployments'", from.Format(time.DateOnly))
}

func TestDeploymentsChangeLate(t *testing.T) {
	s := newScene()
	live := s.deploy(1, "production")[0]
	waiting, deleted := s.StartDeployment(live.Commit, s.otter, "staging"), s.StartDeployment(live.Commit, s.otter, "staging")
	for range 130 {
		s.SetDeploymentStatus(waiting, world.InProgress)
	}
	s.deploy(40, "preview")
	g := newRig(t, s.World)
	g.sync(only("deployments"))
	g.wantDeployments(s.app.Deployments...)
	g.wantDeploymentsFrom(time.Time{})

	g.edit(func() { s.SetDeploymentStatus(waiting, world.Success) })
	wantTally(t, g.sync(Request{}), Tally{Changed: 1})

	g.edit(func() { // the count stays as it was
		s.DeleteDeployment(deleted)
		s.Deploy(live.Commit, s.heron, "production")
	})
	wantTally(t, g.sync(Request{}), Tally{New: 1, Changed: 1})
	g.wantDeployments(append(s.app.Deployments, deleted)...)

	g.edit(func() { s.DeleteUser(s.heron) })
	wantTally(t, g.sync(Request{}), Tally{})
	want(t, "findings", g.findings(Request{}))
	g.wantRows("SELECT count(*) FROM deployments WHERE author_id IS NULL", "1")
}

func TestDeploymentsOutliveRetention(t *testing.T) {
	s := newScene()
	all := s.deploy(3, "production")
	g := newRig(t, s.World)
	g.sync(only("deployments"))
	g.hub.Advance(100 * day)
	g.edit(func() { s.DeleteDeployment(all[0]) })
	for _, request := range []Request{{}, {Full: true}, {Refetch: true}, {Verify: true, Repair: true}} {
		want(t, "findings", g.sync(request).Findings)
		g.wantDeployments(all...)
	}
	g.wantDeploymentsFrom(time.Time{})

	late := g.beside()
	late.sync(only("deployments"))
	keptFrom := s.Now.Add(-world.Retention)
	late.hub.Advance(5 * day)
	late.sync(Request{Refetch: true})
	late.wantDeploymentsFrom(keptFrom)

	g.edit(func() {
		s.deploy(2, "production")
		s.Advance(100 * day)
	})
	g.sync(Request{})
	g.wantDeploymentsFrom(s.Now.Add(-world.Retention))
}

func TestDeploymentsResumeAndWiden(t *testing.T) {
	s := newScene()
	s.deploy(50, "preview")
	s.Advance(20 * day)
	since := s.Now.Truncate(day)
	s.deploy(450, "production")
	g := newRig(t, s.World)
	request := of("acme").with(Choices{Only: listOf("deployments"), Since: new(since.Format(time.DateOnly))})
	pages := 0
	g.interrupt(request, func(r fakehub.Request) bool {
		if strings.Contains(r.Query, "commitOid") {
			pages++
		}
		return pages == 4
	})
	g.wantRows("SELECT count(*) FROM deployments", "300")
	g.wantRows("FROM coverage")

	g.edit(func() { s.deploy(1, "production") })
	rest, _ := g.sync(Request{DryRun: true}).Estimate.Of("deployments")
	resumed := g.sync(Request{})
	g.wantDeployments(s.app.Deployments[50:]...)
	g.wantDeploymentsFrom(since)
	idle := g.sync(Request{}).cost.Requests
	if extra := resumed.cost.Requests - idle; extra > 4 || rest == 0 || rest > 201 {
		t.Errorf("the last 151 deployments were foretold as %d, and took %d requests", rest, extra)
	}

	wantTally(t, g.sync(Request{}.with(Choices{Since: new("all")})), Tally{New: 50})
	g.wantDeploymentsFrom(time.Time{})
}

func TestDeploymentsRefusedCostNothingElse(t *testing.T) {
	s := newScene()
	s.app.Private = true
	s.deploy(2, "production")
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{DeploymentsForbidden: true})
	refused := g.sync(of("acme"))
	wantWarning(t, refused, "the Deployments permission")
	g.wantRows("SELECT stream, is_retryable FROM gaps", "deployments false")
	g.wantRows("SELECT headline FROM commits", "Ship")
	refusedIdle := g.sync(Request{}).cost.Requests

	g.hub.SetFaults(fakehub.Faults{})
	g.sync(Request{})
	g.wantRows("FROM gaps")
	g.wantDeployments(s.app.Deployments...)
	idle := g.sync(Request{}).cost.Requests
	without := g.sync(Request{}.with(Choices{Skip: listOf("deployments")})).cost.Requests
	want(t, "idle requests, refused and allowed", []int{refusedIdle, idle}, without, without)
}

func TestAbandonedDeploymentsAreAwaitedForAWeek(t *testing.T) {
	s := newScene()
	commit := s.Commit(s.app, s.otter, "Ship")
	abandon := func() *world.Deployment {
		d := s.StartDeployment(commit, s.otter, "production")
		d.Abandoned = true
		return d
	}
	old := abandon()
	s.Advance(8 * day)
	slow := abandon()
	s.deploy(15, "preview")
	g := newRig(t, s.World)
	g.sync(only("deployments"))
	g.edit(func() {
		s.SetDeploymentStatus(old, world.Failure)
		s.SetDeploymentStatus(slow, world.Success)
	})
	g.sync(Request{})
	g.wantRows("SELECT state FROM deployments WHERE environment = 'production' ORDER BY created_at", "ABANDONED", "ACTIVE")
}
