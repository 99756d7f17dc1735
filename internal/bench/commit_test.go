package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// BenchmarkHeldUpCommit syncs 625 MB of comments, and keeps the file from it for 15 s once it has begun to store them.
func BenchmarkHeldUpCommit(b *testing.B) {
	const issues, commentsEach, commentBytes = 1000, 10, 62_500
	var filler strings.Builder
	for filler.Len() < commentBytes+issues*commentsEach {
		filler.WriteString(rand.Text())
	}
	made := world.New(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
	author := made.AddUser("otter")
	repository := made.AddRepository(made.AddOrganization("acme", author), "long")
	for i := range issues {
		issue := made.OpenIssue(repository, author, "Long")
		for c := range commentsEach {
			made.Comment(issue, author, filler.String()[i*commentsEach+c:][:commentBytes])
		}
		made.Advance(time.Minute)
	}
	hub := fakehub.Start(made, fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	for b.Loop() {
		w := newWorkspace(b, hub.URL)
		go holdOnceStoring(b.Context(), filepath.Join(w.dir, "hubtally.duckdb"), 15*time.Second)
		_, used := w.run("sync", "acme/long")
		used.reportPeak(b)
		stored, _ := w.run("sql", "--format", "csv", "SELECT sum(length(body)) AS bytes FROM comments")
		if want := fmt.Sprintf("bytes\n%d\n", issues*commentsEach*commentBytes); string(stored) != want {
			b.Fatalf("the sync stored %q, want %q", stored, want)
		}
	}
}

// BenchmarkSlowQuery sets `status` and /metrics, while a sync waits for a query that does not end, against the same
// with no sync. It also gives the share of its requests that the sync makes before the query ends.
func BenchmarkSlowQuery(b *testing.B) {
	const glances = 20
	hub := fakehub.Start(sample.Uniform(syncedPulls), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	year := filledWorkspace(b, yearOf(servedPulls))
	year.apiURL = hub.URL
	var quiet, heldUp []time.Duration
	var early, all int
	for b.Loop() {
		w := year.copyFor(b)
		root, stopServer := w.serve()
		glance := func() (times []time.Duration) {
			for range glances {
				started := time.Now()
				w.run("status")
				if _, err := visit(b.Context(), root+"/metrics"); err != nil {
					b.Fatal(err)
				}
				times = append(times, time.Since(started))
			}
			return times
		}
		stopQuery := w.start("sql", "SELECT sleep_ms(600000)")
		quiet = append(quiet, glance()...)

		hub.ResetStats()
		synced := make(chan struct{})
		go func() {
			defer close(synced)
			w.timeSync()
		}()
		for before := -1; hub.Stats().Requests != before; time.Sleep(3 * time.Second) {
			before = hub.Stats().Requests
		}
		heldUp, early = append(heldUp, glance()...), early+hub.Stats().Requests
		stopQuery()
		<-synced
		all += hub.Stats().Requests
		stopServer()
	}
	b.ReportMetric(percentile(95, heldUp)/percentile(95, quiet), "p95/no-sync")
	b.ReportMetric(float64(early)/float64(all), "fetched-meanwhile")
}

func holdOnceStoring(ctx context.Context, path string, hold time.Duration) {
	w := warehouse.New(warehouse.Options{Path: path})
	for comments := 0; comments == 0 && ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
		// It fails until the file exists.
		_ = w.Read(ctx, func(lease *warehouse.Lease) (err error) {
			comments, err = warehouse.First[int](ctx, lease, "SELECT count(*) FROM comments")
			if comments > 0 {
				time.Sleep(hold)
			}
			return err
		})
	}
}
