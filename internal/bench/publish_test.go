package bench

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
)

func BenchmarkPublish(b *testing.B) {
	server, _, _ := strings.Cut(os.Getenv("HUBTALLY_TEST_CLICKHOUSE"), ",")
	if server == "" {
		b.Skip("HUBTALLY_TEST_CLICKHOUSE names no server: run this through .ci/clickhouse")
	}
	w := filledWorkspace(b, yearOf(50_000))
	var database string
	b.Run("first", func(run *testing.B) {
		var rows int
		var total usage
		for run.Loop() {
			database = scratchDatabase(b, server)
			sent, used := w.publish(run, database)
			rows, total = rows+sent, usage{CPU: total.CPU + used.CPU, PeakBytes: max(total.PeakBytes, used.PeakBytes)}
		}
		run.ReportMetric(float64(rows)/float64(run.N), "rows")
		run.ReportMetric(float64(rows)/run.Elapsed().Seconds(), "rows/s")
		run.ReportMetric(float64(rows)/total.CPU.Seconds(), "rows/cpu-s")
		total.reportPeak(run)
	})
	b.Run("unchanged", func(run *testing.B) {
		if database == "" {
			run.Skip("it follows the first publish")
		}
		for run.Loop() {
			if sent, _ := w.publish(run, database); sent > 0 {
				run.Fatalf("%d rows were sent again", sent)
			}
		}
	})
}

// scratchDatabase gives the address of a new database, which is dropped at the end.
func scratchDatabase(b *testing.B, server string) string {
	name := "bench_" + rand.Text()
	b.Cleanup(func() {
		response, err := http.Post(server, "text/plain", strings.NewReader("DROP DATABASE IF EXISTS "+name))
		if err != nil {
			b.Fatal(err)
		}
		response.Body.Close()
	})
	return server + "/" + name
}

func (w workspace) publish(b *testing.B, address string) (rows int, used usage) {
	w.b = b
	output, used := w.run("publish", address, "--format", "json")
	var changes []struct{ Sent int }
	if err := json.Unmarshal(output, &changes); err != nil {
		b.Fatal(err)
	}
	for _, change := range changes {
		rows += change.Sent
	}
	return rows, used
}
