package bench

import (
	"testing"
	"time"
)

// BenchmarkExplain has two ranges that together hold all 100,000 pull requests.
func BenchmarkExplain(b *testing.B) {
	const limit = 2 * time.Second
	w := filledWorkspace(b, yearOf(100_000))
	var times []time.Duration
	for b.Loop() {
		for range runsPerReport {
			started := time.Now()
			w.run("report", "flow", "--as-of", yearsEnd, "--from", "2025-12", "--to", "2026-05", "--explain", "median_merge_hours", "--format", "json")
			times = append(times, time.Since(started))
		}
	}
	median := percentile(50, times)
	b.ReportMetric(median, "median-ms")
	if median > float64(limit.Milliseconds()) {
		b.Errorf("an explanation takes %.0f ms, and should take under %v", median, limit)
	}
}
