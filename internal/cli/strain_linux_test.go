package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const strainPulls = 200

// strain is a folder with a warehouse that has every stream but the pull requests.
type strain struct {
	t        *testing.T
	dir, url string
	program  string
	user     *syscall.Credential
}

func newStrain(t *testing.T, dir string) *strain {
	t.Helper()
	hub := fakehub.Start(sample.Uniform(strainPulls), fakehub.Options{})
	t.Cleanup(hub.Close)
	s := &strain{t: t, dir: dir, url: hub.URL, program: "hubtally"}
	s.sync(exitDone, "", "--skip", "pulls")
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sync requires an exit code and a message, and returns the peak of memory in MiB.
func (s *strain) sync(code int, message string, flags ...string) int {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), s.program, append([]string{"sync", "acme/uniform", "--api-url", s.url}, flags...)...)
	command.Dir, command.Env = s.dir, []string{"GH_TOKEN=" + scriptToken}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code || !strings.Contains(string(output), message) {
		s.t.Fatalf("want exit code %d and %q, got %v:\n%s", code, message, err, output)
	}
	if code != exitDone {
		s.t.Logf("%s", output)
	}
	return int(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)
}

func (s *strain) wantCount(query string, wanted int) {
	s.t.Helper()
	must(s.t, warehouse.New(warehouse.Options{Path: filepath.Join(s.dir, config.DefaultDB)}).Read(s.t.Context(), func(lease *warehouse.Lease) error {
		counts, err := warehouse.Select[int](s.t.Context(), lease, query)
		if err == nil && counts[0] != wanted {
			s.t.Errorf("%s: got %d, want %d", query, counts[0], wanted)
		}
		return err
	}))
}

// wantWhole requires that the warehouse holds what it did, and that the next sync completes it.
func (s *strain) wantWhole() {
	s.t.Helper()
	s.wantCount("SELECT count(*) FROM repositories", 1)
	s.wantCount(halfStoredSQL, 0)
	s.sync(exitDone, "", "--only", "all")
	s.wantCount("SELECT count(*) FROM pull_requests", strainPulls)
	s.wantCount(halfStoredSQL, 0)
}

func TestAFullDiskLeavesTheWarehouseWhole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=64m"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	s := newStrain(t, dir)
	leaveFree := func(room int64) {
		var disk syscall.Statfs_t
		must(t, syscall.Statfs(dir, &disk))
		used := int64(disk.Blocks-disk.Bfree) * int64(os.Getpagesize())
		must(t, syscall.Mount("", dir, "", syscall.MS_REMOUNT, fmt.Sprint("size=", used+room)))
	}
	// The first fails on its lock, and the second in the midst of a checkpoint.
	for _, room := range []int64{0, 300 << 10} {
		leaveFree(room)
		s.sync(exitFailed, "no room on the disk", "--only", "all")
	}
	s.sync(exitFailed, "no room on the disk", "--db", "new.duckdb")
	leaveFree(64 << 20)
	s.sync(exitDone, "", "--db", "new.duckdb", "--skip", "pulls")
	s.wantWhole()
}

func TestAFailedWriteIsNotCalledKept(t *testing.T) {
	t.Parallel()
	s := newStrain(t, t.TempDir())
	path := filepath.Join(s.dir, config.DefaultDB)
	// The sync's first write succeeds, and one with pull requests cannot.
	must(t, warehouse.New(warehouse.Options{Path: path}).Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "CREATE UNIQUE INDEX one ON pull_requests (repository_id)")
		return err
	}))
	s.sync(exitFailed, "since the last successful write is not stored", "--only", "all")
	s.wantCount("SELECT count(*) FROM pull_requests", 0)
}

func TestAReadOnlyFolderLeavesTheWarehouseWhole(t *testing.T) {
	t.Parallel()
	s := newStrain(t, t.TempDir())
	if os.Geteuid() == 0 { // no permission stops root, so nobody runs a copy that it can reach
		original, err := exec.LookPath(s.program)
		must(t, err)
		s.program, s.user = filepath.Join(s.dir, "hubtally"), &syscall.Credential{Uid: 65534, Gid: 65534}
		must(t, exec.CommandContext(t.Context(), "cp", original, s.program).Run())
		must(t, os.Chmod(filepath.Dir(s.dir), 0o755))
		if err := exec.CommandContext(t.Context(), "chown", "-R", "65534", s.dir).Run(); err != nil {
			t.Skipf("cannot hand the folder to another user: %v", err)
		}
	}
	must(t, os.Chmod(s.dir, 0o500))
	t.Cleanup(func() { must(t, os.Chmod(s.dir, 0o700)) })
	for _, file := range []string{config.DefaultDB, "new.duckdb", "new/new.duckdb"} {
		s.sync(exitFailed, "its folder is read-only", "--only", "all", "--db", file)
	}
	must(t, os.Chmod(s.dir, 0o700))
	s.wantWhole()
}

func TestAGigabyteAnswerIsRefusedInBoundedMemory(t *testing.T) {
	t.Parallel()
	s := newStrain(t, t.TempDir())
	hubURL := s.url
	hub, err := url.Parse(hubURL)
	must(t, err)
	var requests, readToTheEnd atomic.Int32
	mebibyte := bytes.Repeat([]byte(" "), 1<<20)
	// It passes the first requests on, so that the flood meets a sync under way. No header gives the size away.
	flood := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= 5 {
			httputil.NewSingleHostReverseProxy(hub).ServeHTTP(w, r)
			return
		}
		for range 1024 {
			if _, err := w.Write(mebibyte); err != nil {
				return
			}
		}
		readToTheEnd.Add(1)
	}))
	t.Cleanup(flood.Close)
	s.url = flood.URL
	peak := s.sync(exitFailed, "larger than 128 MiB", "--only", "all")
	t.Logf("%d requests, %d MiB at the peak", requests.Load(), peak)
	if peak >= 1024 || readToTheEnd.Load() > 0 {
		t.Errorf("%d answers were read to the end, in %d MiB", readToTheEnd.Load(), peak)
	}
	s.url = hubURL
	s.wantWhole()
}
