package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

func BenchmarkFirstCrawl(b *testing.B) {
	const size = 13_000
	hub := fakehub.Start(sample.Catalog(1, time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC), size), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	var total usage
	for b.Loop() {
		b.StopTimer()
		w := newWorkspace(b, hub.URL)
		b.StartTimer()
		_, used := w.run("scout", "crawl", "--query", "stars:>=0 fork:true")
		b.StopTimer()
		total = usage{CPU: total.CPU + used.CPU, PeakBytes: max(total.PeakBytes, used.PeakBytes)}
		stored, _ := w.run("sql", "--format", "csv", "SELECT count(enriched_at) AS enriched, count(contributors) AS counted FROM scout.repositories")
		if want := fmt.Sprintf("enriched,counted\n%d,%[1]d\n", size); string(stored) != want {
			b.Fatalf("the crawl stored %q, want %q", stored, want)
		}
		b.StartTimer()
	}
	runs, stats := float64(b.N), hub.Stats()
	b.ReportMetric(float64(stats.Requests-stats.RESTCalls)/runs, "graphql-requests")
	b.ReportMetric(float64(stats.RESTCalls)/runs, "rest-calls")
	b.ReportMetric(float64(stats.Points)/runs, "points")
	b.ReportMetric(total.CPU.Seconds()/runs, "cpu-s")
	total.reportPeak(b)
}
