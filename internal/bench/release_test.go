package bench

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

// baseline is the commit of the release that the collector's CPU time is held against.
const baseline = "3d26668"

func buildBaseline(b *testing.B) (binary string) {
	b.Helper()
	dir := b.TempDir()
	if output, err := exec.Command("git", "clone", "--quiet", "--no-checkout", "../..", dir).CombinedOutput(); err != nil {
		b.Skipf("this needs the project's git history: %v\n%s", err, output)
	}
	binary = filepath.Join(dir, "hubtally.exe")
	for _, command := range [][]string{{"git", "checkout", "--quiet", baseline}, {"go", "build", "-o", binary, "./cmd/hubtally"}} {
		step := exec.Command(command[0], command[1:]...)
		step.Dir = dir
		if output, err := step.CombinedOutput(); err != nil {
			b.Fatalf("%q: %v\n%s", command, err, output)
		}
	}
	return binary
}

// BenchmarkCollectorCPU gives the CPU time of a first sync over that of the baseline. They take turns, as the machine's speed drifts.
func BenchmarkCollectorCPU(b *testing.B) {
	const pulls, turns = 30_000, 3
	released := buildBaseline(b)
	hub := fakehub.Start(sample.Uniform(pulls), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	var now, then time.Duration
	for b.Loop() {
		for range turns {
			present, earlier := newWorkspace(b, hub.URL), newWorkspace(b, hub.URL)
			earlier.binary = released
			_, used := present.run("sync", "acme/uniform")
			now += used.CPU
			_, used = earlier.run("sync", "acme/uniform")
			then += used.CPU
		}
	}
	b.ReportMetric(now.Seconds()/then.Seconds(), "x-baseline")
}
