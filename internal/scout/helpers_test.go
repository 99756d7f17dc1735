package scout

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var testNow = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

// rig is a GitHub with a catalog, whose clock stands still, and a warehouse.
type rig struct {
	*testing.T
	hub     *fakehub.Hub
	store   *warehouse.Warehouse
	repos   []*world.Repository
	request CrawlRequest
}

func newRig(t *testing.T, size int, shape func(int, *world.Repository)) *rig {
	t.Helper()
	t.Parallel()
	w := sample.Catalog(1, testNow, size)
	for i, repo := range w.Repositories {
		repo.Fork = false
		if shape != nil {
			shape(i, repo)
		}
	}
	hub := fakehub.Start(w, fakehub.Options{Clock: func() time.Time { return testNow }})
	t.Cleanup(hub.Close)
	query, err := ParseQuery("stars:>=0")
	if err != nil {
		t.Fatal(err)
	}
	return &rig{t, hub, warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")}), w.Repositories, CrawlRequest{
		Crawl:  config.Crawl{RefreshTTL: 24 * time.Hour, SnapshotTTL: 6 * time.Hour, MaxEnrichments: 4},
		Search: query, NoContributors: true, Weights: config.Defaults().Scout.Weights,
	}}
}

func (r *rig) client() *github.Client {
	r.hub.ResetStats()
	return github.New(github.Options{
		Endpoint:    github.Endpoint{REST: r.hub.URL, GraphQL: r.hub.URL + "/graphql", Host: "test.invalid"},
		Credentials: github.StaticToken("test"), Concurrency: 1, BackoffUnit: time.Microsecond,
	})
}

func (r *rig) tryCrawl(ctx context.Context) (*CrawlResult, error) {
	return Crawl(ctx, r.client(), r.store, r.request, progress.New())
}

func (r *rig) crawl() *CrawlResult {
	r.Helper()
	result, err := r.tryCrawl(r.Context())
	r.must(err)
	return result
}

func (r *rig) poll(request PollRequest) Tally {
	r.Helper()
	tally, err := Poll(r.Context(), r.client(), r.store, request, progress.New())
	r.must(err)
	return *tally
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) exec(query string) {
	r.Helper()
	r.must(r.store.Write(r.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(r.Context(), query)
		return err
	}))
}

// expectRows compares the rows as fmt prints them.
func (r *rig) expectRows(want, query string, args ...any) {
	r.Helper()
	r.must(r.store.Read(r.Context(), func(lease *warehouse.Lease) error {
		table, err := lease.Table(r.Context(), query, args...)
		if err == nil && fmt.Sprint(table.Rows) != want {
			r.Errorf("%s\ngave %v, want %s", query, table.Rows, want)
		}
		return err
	}))
}

func expect[T comparable](r *rig, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
