package mirror

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/github"
)

func TestRequestBudgets(t *testing.T) {
	g := newRig(t, sample.Uniform(1000))
	first := g.syncWhole(of("acme/uniform"), noPeople)
	again := g.sync(Request{}).cost
	t.Logf("first: %+v; again: %+v", first.cost, again)
	// The pull requests may take 72. Each commit's parents are a connection, which adds a point for every 149 commits.
	if first.cost.Requests > 80 || first.cost.Points > 80 {
		t.Errorf("the first sync took %d requests and %d points, want at most 80", first.cost.Requests, first.cost.Points)
	}
	if again.Requests > 2 {
		t.Errorf("a sync with nothing changed took %d requests, want at most 2", again.Requests)
	}
	for _, task := range first.shown.Tasks {
		if !task.Finished || (task.Total != 0 && task.Done != task.Total) || (task.Name == "pulls" && task.Total != 1000) {
			t.Errorf("the panel ends with %+v", task)
		}
	}
}

func TestDryRunForetellsTheSyncAndStoresNothing(t *testing.T) {
	w := sample.Company(1, newYear, 400)
	g := newRig(t, w).withNoFile()
	dry := g.sync(Request{Targets: []Name{"acme"}, DryRun: true})
	if files, _ := os.ReadDir(filepath.Dir(g.warehouse.Path())); len(files) > 0 {
		t.Errorf("a dry run left %v", files)
	}
	spent, expected := g.syncWhole(of("acme")).cost.Points, g.expected()
	foretold := 0
	for stream, table := range map[string]string{"pulls": "pull_requests", "issues": "issues", "releases": "releases", "commits": "commits", "deployments": "deployments", "discussions": "discussions"} {
		items, points := dry.Estimate.Of(stream)
		foretold += points
		if items != len(expected[table]) {
			t.Errorf("foretold %d %s, want %d", items, stream, len(expected[table]))
		}
	}
	if foretold*3 < spent*2 || foretold*2 > spent*3 || dry.cost.Points*2 > spent {
		t.Errorf("the dry run spent %d points to foretell %d, and the sync took %d", dry.cost.Points, foretold, spent)
	}

	g.edit(func() { w.Comment(w.Repositories[0].Pulls[0], nil, "Late") })
	unchanged := g.wantUntouched()
	dry = g.sync(Request{DryRun: true, Choices: Choices{Only: listOf("pulls", "commits")}})
	pulls, _ := dry.Estimate.Of("pulls")
	commits, _ := dry.Estimate.Of("commits")
	want(t, "pull requests and commits left", []int{pulls, commits}, 1, 0)
	unchanged()
}

func (g *rig) file() []byte {
	g.t.Helper()
	content, err := os.ReadFile(g.warehouse.Path())
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		g.t.Fatal(err)
	}
	return content
}

// wantUntouched returns a check that no byte of the file has changed since this call.
func (g *rig) wantUntouched() func() {
	before := g.file()
	return func() {
		g.t.Helper()
		if !bytes.Equal(before, g.file()) {
			g.t.Error("the warehouse file has changed")
		}
	}
}

func TestDurationIncludesWaitsForTheQuota(t *testing.T) {
	t.Parallel()
	status := github.Status{Concurrency: 8, GraphQL: github.Quota{Known: true, Limit: 5000, Remaining: 100, Reset: newYear.Add(30 * time.Minute)}}
	usual := func(points, repositories int) time.Duration {
		d, _ := Duration(points, repositories, status, newYear)
		return d
	}
	got := []time.Duration{usual(80, 9), usual(80, 1), usual(180, 9), usual(5180, 9)}
	want(t, "durations", got, 30*time.Second, 48*time.Second, 30*time.Minute+30*time.Second, 90*time.Minute+30*time.Second)
}
