package bench

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// BenchmarkPublish measures each later publish against the first. A year of one owner's rows makes the
// warehouse large, and the syncs are of a small company beside it, with boards, deployments and workflow runs.
func BenchmarkPublish(b *testing.B) {
	server, _, _ := strings.Cut(os.Getenv("HUBTALLY_TEST_CLICKHOUSE"), ",")
	if server == "" {
		b.Skip("HUBTALLY_TEST_CLICKHOUSE names no server: run this through .ci/clickhouse")
	}
	hub := fakehub.Start(sample.Company(1, time.Now().UTC(), 200), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	// The hub does not know the year's accounts, which must be no news to a sync.
	w := filledWorkspace(b, strings.ReplaceAll(yearOf(50_000), "acme", "bulk")+"UPDATE actors SET is_missing = true")
	w.apiURL = hub.URL
	syncLater := func() {
		hub.Advance(time.Hour)
		w.run("sync", "acme")
	}
	syncLater()

	var first, unchanged, idle, few, full publishes
	for b.Loop() {
		database := scratchDatabase(b, server)
		first.add(w, database)
		for range 3 {
			unchanged.add(w, database)
			syncLater()
			idle.add(w, database)
			hub.Edit(changeAFewItems)
			syncLater()
			few.add(w, database)
		}
		full.add(w, database, "--full")
	}
	if unchanged.rows > 0 || full.rows > 0 || few.rows <= idle.rows {
		b.Fatalf("rows sent: %d with nothing changed, %d by --full, %d after idle syncs, %d after changes", unchanged.rows, full.rows, idle.rows, few.rows)
	}
	rows, milliseconds := float64(first.rows)/float64(b.N), percentile(50, first.times)
	b.ReportMetric(rows, "rows")
	b.ReportMetric(milliseconds, "first-ms")
	b.ReportMetric(rows/milliseconds*1000, "rows/s")
	b.ReportMetric(rows/percentile(50, first.cpuTimes)*1000, "rows/cpu-s")
	first.peak.reportPeak(b)
	for name, later := range map[string]publishes{"unchanged": unchanged, "idle-sync": idle, "few-items": few, "full": full} {
		b.ReportMetric(percentile(50, later.times)/milliseconds, name+"/first")
		b.ReportMetric(percentile(50, later.cpuTimes)/percentile(50, first.cpuTimes), name+"/first-cpu")
	}
}

func changeAFewItems(w *world.World) {
	author, reviewer, api := w.Actor("amber-otter"), w.Actor("hazel-finch"), w.Repository("acme/api")
	w.Comment(w.OpenIssue(api, author, "Slow start"), reviewer, "Seen here too.")
	for range 3 {
		pull := w.OpenPull(api, author, "Start faster", w.NewCommit(api, author, "Start faster", w.Now))
		w.Review(pull, reviewer, "APPROVED", "Good.", "One nit.")
		w.Merge(pull, author)
	}
}

// publishes are the measurements of several of one kind.
type publishes struct {
	rows            int
	times, cpuTimes []time.Duration
	peak            usage
}

func (p *publishes) add(w workspace, args ...string) {
	output, used := w.run(append([]string{"publish", "--format", "json"}, args...)...)
	p.times, p.cpuTimes = append(p.times, used.Wall), append(p.cpuTimes, used.CPU)
	p.peak.PeakBytes = max(p.peak.PeakBytes, used.PeakBytes)
	var changes []struct{ Sent int }
	if err := json.Unmarshal(output, &changes); err != nil {
		w.b.Fatal(err)
	}
	for _, change := range changes {
		p.rows += change.Sent
	}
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
