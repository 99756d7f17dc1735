package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

// ampleQuota keeps waits for the quota out of a measurement.
const ampleQuota = 10_000_000

func BenchmarkFirstSync(b *testing.B) {
	for _, pulls := range []int{1, 10_000, 100_000} { // the first shows the cost of starting up
		b.Run(fmt.Sprintf("pulls=%d", pulls), func(b *testing.B) { firstSync(b, pulls) })
	}
}

func firstSync(b *testing.B, pulls int) {
	hub := fakehub.Start(sample.Uniform(pulls), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	var total usage
	var w workspace
	for b.Loop() {
		b.StopTimer()
		w = newWorkspace(b, hub.URL)
		b.StartTimer()
		_, used := w.run("sync", "acme/uniform")
		b.StopTimer()
		total = usage{CPU: total.CPU + used.CPU, PeakBytes: max(total.PeakBytes, used.PeakBytes)}
		stored, _ := w.run("sql", "--format", "csv", "SELECT (SELECT count(*) FROM pull_requests) AS pulls, count(*) AS inline FROM review_comments")
		if want := fmt.Sprintf("pulls,inline\n%d,%d\n", pulls, 2*pulls); string(stored) != want {
			b.Fatalf("the sync stored %q, want %q", stored, want)
		}
		b.StartTimer()
	}
	runs, stats := float64(b.N), hub.Stats()
	b.ReportMetric(float64(stats.Requests)/runs, "requests")
	b.ReportMetric(float64(stats.Points)/runs, "points")
	b.ReportMetric(total.CPU.Seconds()*1000/runs/float64(pulls), "cpu-ms/pull")
	total.reportPeak(b)

	file, err := os.Stat(filepath.Join(w.dir, "hubtally.duckdb"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(file.Size())/1e6, "file-MB")
	w.run("sync")
	b.ReportMetric(float64(hub.Stats().Points-stats.Points), "idle-points")
}

// BenchmarkSlowNetwork compares a first sync with its floor: the time that its requests take with every connection always busy.
// A branch's history is read on two connections at most, so the second case shows the pull requests without it.
func BenchmarkSlowNetwork(b *testing.B) {
	b.Run("streams=default", func(b *testing.B) { slowSync(b) })
	b.Run("skip=commits", func(b *testing.B) { slowSync(b, "--skip", "commits") })
}

func slowSync(b *testing.B, options ...string) {
	const latency, connections = 300 * time.Millisecond, 8
	hub := fakehub.Start(sample.Uniform(3000), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	hub.SetFaults(fakehub.Faults{Latency: latency})
	for b.Loop() {
		b.StopTimer()
		w := newWorkspace(b, hub.URL)
		b.StartTimer()
		w.run(append([]string{"sync", "acme/uniform", "--concurrency", strconv.Itoa(connections)}, options...)...)
	}
	requests := hub.Stats().Requests
	floor := time.Duration(requests) * latency / connections
	b.ReportMetric(float64(requests)/float64(b.N), "requests")
	b.ReportMetric(b.Elapsed().Seconds()/floor.Seconds(), "x-floor")
}
