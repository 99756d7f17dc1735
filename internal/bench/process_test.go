// Package bench measures the real binary as a child process, apart from the server that it talks to.
//
// docs/limits.md has the command, and the figures.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

// usageFileVariable makes this test binary a launcher, and names the file for its measurement.
// Linux starts a child's peak memory at its parent's, so a parent that holds a world cannot measure one.
const usageFileVariable = "HUBTALLY_BENCH_USAGE_FILE"

var buildDir string

func TestMain(m *testing.M) {
	if file := os.Getenv(usageFileVariable); file != "" {
		if err := launch(file, os.Args[1], os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
	os.RemoveAll(buildDir)
}

// usage is what one run of the binary took.
type usage struct {
	Wall      time.Duration // without the launcher's own start
	CPU       time.Duration // user and system
	PeakBytes int64         // resident; 0 where the system does not tell
}

func launch(usageFile, program string, args []string) error {
	child := exec.Command(program, args...)
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	started := time.Now()
	if err := child.Run(); err != nil {
		return err
	}
	state := child.ProcessState
	text, err := json.Marshal(usage{time.Since(started), state.UserTime() + state.SystemTime(), peakBytes(state)})
	if err != nil {
		return err
	}
	return os.WriteFile(usageFile, text, 0o600)
}

var build = sync.OnceValues(func() (binary string, err error) {
	buildDir, err = os.MkdirTemp("", "hubtally-bench")
	if err != nil {
		return "", err
	}
	binary = filepath.Join(buildDir, "hubtally.exe") // Windows needs the suffix, and the others ignore it
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/hubtally").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build hubtally: %w\n%s", err, output)
	}
	return binary, nil
})

// workspace is a folder in which the binary runs, with none of the user's settings.
type workspace struct {
	b                   *testing.B
	binary, dir, apiURL string
}

func newWorkspace(b *testing.B, apiURL string) workspace {
	b.Helper()
	binary, err := build()
	if err != nil {
		b.Fatal(err)
	}
	return workspace{b, binary, b.TempDir(), apiURL}
}

// run runs a command that must exit 0, and returns its standard output.
func (w workspace) run(args ...string) (output []byte, used usage) {
	w.b.Helper()
	self, err := os.Executable()
	if err != nil {
		w.b.Fatal(err)
	}
	usageFile := filepath.Join(w.dir, "usage.json")
	var messages bytes.Buffer
	launcher := exec.Command(self, append([]string{w.binary, "--api-url", w.apiURL}, args...)...)
	launcher.Dir, launcher.Stderr = w.dir, &messages
	launcher.Env = []string{usageFileVariable + "=" + usageFile, "GH_TOKEN=bench", "PATH=" + os.Getenv("PATH")}
	output, err = launcher.Output()
	if err != nil {
		w.b.Fatalf("hubtally %q: %v\n%s", args, err, &messages)
	}
	text, err := os.ReadFile(usageFile)
	if err == nil {
		err = json.Unmarshal(text, &used)
	}
	if err != nil {
		w.b.Fatal(err)
	}
	return output, used
}

func (u usage) reportPeak(b *testing.B) {
	if u.PeakBytes > 0 {
		b.ReportMetric(float64(u.PeakBytes)/1e6, "peak-MB")
	}
}

func percentile(percent int, times []time.Duration) (milliseconds float64) {
	slices.Sort(times)
	return times[(percent*len(times)+99)/100-1].Seconds() * 1000
}
