package bench

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/warehouse"
)

//go:embed testdata/year.sql
var yearSQL string

const (
	// yearsEnd puts all of that year inside a report's default range.
	yearsEnd = "2026-06-01"
	// nowhere is the address for commands that must not collect.
	nowhere = "http://127.0.0.1:1"
	// runsPerReport is enough for a median that one slow start does not move.
	runsPerReport = 5
)

// filledWorkspace has a warehouse that a script has filled.
func filledWorkspace(b *testing.B, script string) workspace {
	b.Helper()
	w := newWorkspace(b, nowhere)
	file := warehouse.New(warehouse.Options{Path: filepath.Join(w.dir, "hubtally.duckdb")})
	err := file.Write(b.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(b.Context(), script); err != nil {
			return err
		}
		return lease.RefreshAllItems(b.Context())
	})
	if err != nil {
		b.Fatal(err)
	}
	return w
}

func yearOf(pulls int) string {
	return fmt.Sprintf("CREATE TEMP MACRO pulls() AS %d;\n%s", pulls, yearSQL)
}

func BenchmarkReport(b *testing.B) {
	for _, pulls := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprintf("pulls=%d", pulls), func(b *testing.B) {
			w := filledWorkspace(b, yearOf(pulls))
			for _, r := range append(report.Reports(), &report.Report{}) {
				args := []string{"report", "--as-of", yearsEnd, "--format", "json", r.Name}
				if r.Argument != "" {
					args = append(args, "user-7")
				}
				b.Run(cmp.Or(r.Name, "overview"), func(b *testing.B) {
					var times []time.Duration
					for b.Loop() {
						for range runsPerReport {
							started := time.Now()
							w.run(args...)
							times = append(times, time.Since(started))
						}
					}
					b.ReportMetric(percentile(50, times), "median-ms")
				})
			}
		})
	}
}
