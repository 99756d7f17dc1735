package bench

import (
	"testing"
	"time"
)

// BenchmarkExplain has two ranges that together hold all 100,000 pull requests.
func BenchmarkExplain(b *testing.B) {
	const limit = 2 * time.Second
	w := filledWorkspace(b, yearOf(100_000))
	var times, cpuTimes []time.Duration
	for b.Loop() {
		for range runsPerReport {
			started := time.Now()
			_, used := w.run("report", "flow", "--as-of", yearsEnd, "--from", "2025-12", "--to", "2026-05", "--explain", "median_merge_hours", "--format", "json")
			times, cpuTimes = append(times, time.Since(started)), append(cpuTimes, used.CPU)
		}
	}
	median := percentile(50, times)
	b.ReportMetric(median, "median-ms")
	b.ReportMetric(percentile(50, cpuTimes), "cpu-ms")
	if median > float64(limit.Milliseconds()) {
		b.Errorf("an explanation takes %.0f ms (%.0f of CPU), and should take under %v", median, percentile(50, cpuTimes), limit)
	}
}
