package mirror

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const day = 24 * time.Hour

var newYear = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// scene is a small world to build on: acme with two members, a team and the empty repository app.
type scene struct {
	*world.World
	otter, heron *world.Actor
	acme         *world.Organization
	core         *world.Team
	app          *world.Repository
}

func newScene() *scene {
	w := world.New(newYear)
	s := &scene{World: w, otter: w.AddUser("otter"), heron: w.AddUser("heron")}
	s.acme = w.AddOrganization("acme", s.otter, s.heron)
	s.core, s.app = w.AddTeam(s.acme, "Core", s.heron), w.AddRepository(s.acme, "app")
	return s
}

func (s *scene) mergedPull(r *world.Repository) *world.Item {
	it := s.OpenPull(r, s.otter, "Merged")
	s.Comment(it, s.heron, "Thanks")
	s.Merge(it, s.heron)
	return it
}

func (s *scene) closedIssue(r *world.Repository) *world.Item {
	it := s.OpenIssue(r, s.otter, "Closed")
	s.Comment(it, s.heron, "Done")
	s.Close(it, s.heron)
	return it
}

// rig is a hub and a warehouse, with the collector between them.
type rig struct {
	t         *testing.T
	hub       *fakehub.Hub
	warehouse *warehouse.Warehouse
	options   github.Options
}

// newRig serves a world an hour after its last change, and makes the test parallel.
func newRig(t *testing.T, w *world.World) *rig {
	t.Helper()
	return newRigWith(t, w, fakehub.Options{})
}

func newRigWith(t *testing.T, w *world.World, options fakehub.Options) *rig {
	t.Helper()
	t.Parallel()
	w.Advance(time.Hour)
	hub := fakehub.Start(w, options)
	t.Cleanup(hub.Close)
	endpoint, err := github.ParseEndpoint(hub.URL)
	if err != nil {
		t.Fatal(err)
	}
	g := &rig{t: t, hub: hub, options: github.Options{Endpoint: endpoint, Credentials: github.StaticToken("test-token"), BackoffUnit: time.Microsecond}}
	return g.beside()
}

// emptyFile is a warehouse with no rows. Copying it is far quicker than running the migrations in every test.
var emptyFile = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "hubtally-test")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	w := warehouse.New(warehouse.Options{Path: filepath.Join(folder, "empty.duckdb")})
	if err := w.Write(context.Background(), func(*warehouse.Lease) error { return nil }); err != nil {
		return nil, err
	}
	return os.ReadFile(w.Path())
})

// beside gives another, empty warehouse on the same hub.
func (g *rig) beside() *rig {
	g.t.Helper()
	content, err := emptyFile()
	if err != nil {
		g.t.Fatal(err)
	}
	return g.withFile(content)
}

// withFile gives a rig on the same hub whose warehouse file has the given content.
func (g *rig) withFile(content []byte) *rig {
	g.t.Helper()
	other := g.withNoFile()
	if err := os.WriteFile(other.warehouse.Path(), content, 0o600); err != nil {
		g.t.Fatal(err)
	}
	return other
}

// withNoFile gives a rig on the same hub whose warehouse is yet to be created.
func (g *rig) withNoFile() *rig {
	other := *g
	other.warehouse = warehouse.New(warehouse.Options{Path: filepath.Join(g.t.TempDir(), "test.duckdb")})
	return &other
}

// edit changes the world, with an hour on either side so that no overlap hides a miss.
func (g *rig) edit(change func()) {
	g.hub.Advance(time.Hour)
	g.hub.Edit(func(*world.World) { change() })
	g.hub.Advance(time.Hour)
}

// synced is what one sync returned, showed and cost.
type synced struct {
	*Result
	shown progress.Snapshot
	cost  fakehub.Stats
}

func (g *rig) try(ctx context.Context, request Request) (synced, error) {
	g.hub.ResetStats()
	tracker := progress.New()
	result, err := Sync(ctx, github.New(g.options), g.warehouse, request, tracker)
	return synced{result, tracker.Snapshot(), g.hub.Stats()}, err
}

// sync runs a sync that must reach its end.
func (g *rig) sync(request Request) synced {
	g.t.Helper()
	done, err := g.try(g.t.Context(), request)
	if err != nil {
		g.t.Fatalf("sync: %v", err)
	}
	return done
}

// syncWhole runs a sync that must leave the warehouse equal to the server, with no gap.
func (g *rig) syncWhole(request Request, adjust ...func(tables)) synced {
	g.t.Helper()
	done := g.sync(request)
	want(g.t, "gaps met", gapNames(done.Gaps))
	g.wantMirror(adjust...)
	return done
}

// interrupt runs a sync and cancels it at the first request for which when holds.
func (g *rig) interrupt(request Request, when func(fakehub.Request) bool) {
	g.t.Helper()
	ctx, cancel := context.WithCancel(g.t.Context())
	defer cancel()
	returned := make(chan struct{})
	defer close(returned)
	g.at(when, func() {
		cancel()
		<-returned // or the answer could outrun the cancellation
	})
	defer g.hub.SetFaults(fakehub.Faults{})
	if _, err := g.try(ctx, request); err == nil || ctx.Err() == nil {
		g.t.Fatalf("the sync was not interrupted: %v", err)
	}
}

// at runs action once, before the answer to the first request for which when holds.
func (g *rig) at(when func(fakehub.Request) bool, action func()) {
	var once sync.Once
	g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if when(request) {
			once.Do(action)
		}
	}})
}

func asking(text string) func(fakehub.Request) bool {
	return func(request fakehub.Request) bool {
		return strings.Contains(request.Query, text) || strings.Contains(fmt.Sprint(request.Variables), text)
	}
}

func of(targets ...Name) Request { return Request{Targets: targets} }

func (r Request) with(choices Choices) Request {
	r.Choices = choices
	return r
}

func listOf(entries ...string) *[]string { return &entries }

// query gives each row as its cells joined by spaces, sorted.
func (g *rig) query(sql string) []string {
	g.t.Helper()
	return g.queryAll(sql)[sql]
}

// queryAll answers several queries with one opening of the file, which costs more than they do.
func (g *rig) queryAll(queries ...string) map[string][]string {
	g.t.Helper()
	lines := map[string][]string{}
	err := g.warehouse.Read(g.t.Context(), func(lease *warehouse.Lease) error {
		for _, sql := range queries {
			table, err := lease.Table(g.t.Context(), sql)
			if err != nil {
				return fmt.Errorf("%s: %w", sql, err)
			}
			for _, cells := range table.Rows {
				lines[sql] = append(lines[sql], strings.TrimSpace(fmt.Sprintln(cells...)))
			}
			slices.Sort(lines[sql])
		}
		return nil
	})
	if err != nil {
		g.t.Fatal(err)
	}
	return lines
}

func (g *rig) wantRows(sql string, lines ...string) {
	g.t.Helper()
	want(g.t, sql, g.query(sql), lines...)
}

func want[T any](t *testing.T, what string, got []T, wanted ...T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" && len(got)+len(wanted) > 0 {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantTally(t *testing.T, done synced, wanted Tally) {
	t.Helper()
	shown := Tally{New: done.shown.Count("new"), Changed: done.shown.Count("changed"), Deleted: done.shown.Count("deleted")}
	if done.Tally != wanted || shown != wanted {
		t.Errorf("tally is %+v, and the panel shows %+v; want %+v", done.Tally, shown, wanted)
	}
}

func wantWarning(t *testing.T, done synced, text string) {
	t.Helper()
	if warnings := done.shown.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], text) {
		t.Errorf("warnings are %q, want one with %q", warnings, text)
	}
}

func gapNames(gaps []Gap) (names []string) {
	for _, gap := range gaps {
		names = append(names, gap.Subject+" "+gap.Stream)
	}
	return names
}
