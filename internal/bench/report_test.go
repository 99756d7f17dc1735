package bench

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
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
	runsPerReport = 7
	// bareQuery is the least that a report could cost: the program's start, and one aggregate over one table.
	bareQuery = "SELECT date_trunc('month', merged_at) AS month, median(epoch(merged_at - created_at)) AS seconds FROM pull_requests GROUP BY ALL"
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

// storeRollouts does what ends a sync. Without it, each report would work them out for itself.
func (w workspace) storeRollouts(b *testing.B) {
	file := warehouse.New(warehouse.Options{Path: filepath.Join(w.dir, "hubtally.duckdb")})
	err := file.Write(b.Context(), func(l *warehouse.Lease) error { return l.StoreRollouts(b.Context(), config.Delivery{}) })
	if err != nil {
		b.Fatal(err)
	}
}

func yearOf(pulls int) string {
	return fmt.Sprintf("CREATE TEMP MACRO pulls() AS %d;\n%s", pulls, yearSQL)
}

// BenchmarkReport gives each report's time, and its ratio to the bare query. The target for that is 2.5 on 100,000 pull requests.
func BenchmarkReport(b *testing.B) {
	for _, pulls := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprintf("pulls=%d", pulls), func(b *testing.B) {
			w := filledWorkspace(b, yearOf(pulls))
			w.storeRollouts(b)
			for _, r := range append(report.Reports(), &report.Report{}) {
				args := []string{"report", "--as-of", yearsEnd, "--format", "json", r.Name}
				if r.Argument != "" {
					args = append(args, "user-7")
				}
				b.Run(cmp.Or(r.Name, "overview"), func(b *testing.B) {
					own := w
					own.b = b
					own.timeAgainstBareQuery(args)
				})
			}
		})
	}
}

// timeAgainstBareQuery runs the two in turns, so that a busy moment slows both.
func (w workspace) timeAgainstBareQuery(args []string) {
	var times []time.Duration
	var ratios []float64
	for w.b.Loop() {
		for range runsPerReport {
			_, own := w.run(args...)
			_, bare := w.run("sql", "--format", "json", bareQuery)
			times, ratios = append(times, own.Wall), append(ratios, own.Wall.Seconds()/bare.Wall.Seconds())
		}
	}
	slices.Sort(ratios)
	w.b.ReportMetric(percentile(50, times), "median-ms")
	w.b.ReportMetric(ratios[len(ratios)/2], "x-bare-query")
}
