package bench

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// BenchmarkIdleSync counts what a sync sends when nothing has changed. The targets are 2 and 25 requests.
func BenchmarkIdleSync(b *testing.B) {
	b.Run("repositories=1", func(b *testing.B) { idleSync(b, sample.Uniform(1000), "acme/uniform") })
	b.Run("repositories=200", func(b *testing.B) { idleSync(b, sample.Many(200), "acme") })
}

func idleSync(b *testing.B, content *world.World, target string) {
	content.Advance(time.Hour)
	hub := fakehub.Start(content, fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	w := newWorkspace(b, hub.URL)
	w.run("sync", target)
	hub.ResetStats()
	for b.Loop() {
		w.run("sync")
	}
	b.ReportMetric(float64(hub.Stats().Requests)/float64(b.N), "requests")
	b.ReportMetric(float64(hub.Stats().Points)/float64(b.N), "points")
}
