package bench

import (
	_ "embed"
	"encoding/json"
	"testing"
	"time"
)

//go:embed testdata/deliveries.sql
var deliveriesSQL string

// BenchmarkDelivery measures the report over 100,000 deployments, and what a sync spends on their ancestry.
func BenchmarkDelivery(b *testing.B) {
	w := filledWorkspace(b, deliveriesSQL)
	store := func(b *testing.B) {
		for b.Loop() {
			w.storeRollouts(b)
		}
	}
	b.Run("stale-report", func(b *testing.B) { w.measureDelivery(b, 1) })
	b.Run("sweep", store)
	b.Run("idle-sync", store)
	b.Run("report", func(b *testing.B) { w.measureDelivery(b, runsPerReport) })
}

func (w workspace) measureDelivery(b *testing.B, runs int) {
	var times []time.Duration
	for b.Loop() {
		for range runs {
			started := time.Now()
			output, used := w.run("report", "delivery", "--as-of", yearsEnd, "--from", "2025-06", "--format", "json")
			times = append(times, time.Since(started))
			used.reportPeak(b)
			b.ReportMetric(used.CPU.Seconds()*1000, "cpu-ms")
			if total := countDeployments(b, output); total != 100_000 {
				b.Fatalf("the report counts %d deployments", total)
			}
		}
	}
	b.ReportMetric(percentile(50, times), "median-ms")
}

func countDeployments(b *testing.B, report []byte) (total int) {
	var periods []struct{ Deployments int }
	if err := json.Unmarshal(report, &periods); err != nil {
		b.Fatal(err)
	}
	for _, period := range periods {
		total += period.Deployments
	}
	return total
}
