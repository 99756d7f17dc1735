package bench

import (
	_ "embed"
	"encoding/json"
	"strings"
	"testing"
	"time"
)

//go:embed testdata/comments.sql
var commentsSQL string

func BenchmarkSearch(b *testing.B) {
	const pulls = 100_000
	w := filledWorkspace(b, yearOf(pulls)+";\n"+commentsSQL)
	size, _ := w.run("sql", "--format", "csv", "SELECT count(*) AS comments, avg(length(body)) AS mean, median(length(body)) AS median "+
		"FROM (SELECT body FROM comments UNION ALL SELECT body FROM review_comments)")
	b.Logf("%s", size)
	for _, words := range [][]string{{"wallet"}, {"the"}, {"crash in ZÜRICH"}, {"wallet", "crash"}, {"should", "wallet", "crash", "zürich"}} {
		b.Run(strings.Join(words, ","), func(b *testing.B) {
			var times, cpuTimes []time.Duration
			for b.Loop() {
				for range runsPerReport {
					started := time.Now()
					output, used := w.run(append([]string{"search", "--format", "json", "--limit", "30"}, words...)...)
					times, cpuTimes = append(times, time.Since(started)), append(cpuTimes, used.CPU)
					var rows []json.RawMessage
					if err := json.Unmarshal(output, &rows); err != nil || len(rows) != 30 {
						b.Fatalf("got %d threads and %v, want 30", len(rows), err)
					}
				}
			}
			b.ReportMetric(percentile(50, times), "median-ms")
			b.ReportMetric(percentile(50, cpuTimes), "cpu-ms")
		})
	}
}
