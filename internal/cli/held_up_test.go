package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func TestASlowQueryStopsNeitherReadersNorFetching(t *testing.T) {
	w := world.New(scriptNow.AddDate(0, -1, 0))
	otter := w.AddUser("otter")
	acme := w.AddOrganization("acme", otter)
	app := w.AddRepository(acme, "app")
	w.AddDraftCard(w.AddBoard(acme, "Plan"), otter, "Idea")
	hub := fakehub.Start(w, fakehub.Options{})
	t.Cleanup(hub.Close)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dir := t.TempDir()
	hubtally := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(ctx, "hubtally", append(args, "--api-url", hub.URL)...)
		command.Dir, command.Env = dir, []string{"GH_TOKEN=" + scriptToken}
		return command
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	wantPulls := func(count int) {
		t.Helper()
		printed, err := hubtally("sql", "--format", "csv", "SELECT count(*) AS pulls FROM pull_requests").Output()
		if want := fmt.Sprintf("pulls\n%d\n", count); err != nil || string(printed) != want {
			t.Fatalf("got %q and %v, want %q", printed, err, want)
		}
	}
	must(hubtally("sync", "acme").Run())

	var pull *world.Item
	hub.Advance(time.Hour)
	hub.Edit(func(*world.World) { pull = w.OpenPull(app, otter, "New") })
	asked := make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if strings.Contains(request.Query+fmt.Sprint(request.Variables), pull.ID) {
			noteAsked()
		}
	}})

	slow := hubtally("sql", "SELECT 'secret', sleep_ms(60000)")
	must(slow.Start())
	for notes := []string{}; len(notes) == 0 && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		notes, _ = filepath.Glob(filepath.Join(dir, config.DefaultDB+".holders", "*"))
	}
	syncing := hubtally("sync")
	stderr, err := syncing.StderrPipe()
	must(err)
	must(syncing.Start())
	said := bufio.NewReader(stderr)
	for line := ""; !strings.Contains(line, fmt.Sprintf("`hubtally sql` (process %d, since ", slow.Process.Pid)); {
		line, err = said.ReadString('\n')
		if err != nil || strings.Contains(line, "secret") {
			t.Fatalf("the sync said %q, and did not name the query's process: %v", line, err)
		}
	}
	select {
	case <-asked:
	case <-ctx.Done():
		t.Fatal("the sync did not fetch the new pull request")
	}
	must(hubtally("status").Run())
	wantPulls(0)

	must(slow.Process.Kill())
	_ = slow.Wait() // its error is that it was killed
	_, err = io.Copy(io.Discard, said)
	must(err)
	must(syncing.Wait())
	wantPulls(1)
}

func TestAnInterruptThatLosesTheLastWriteSaysSo(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for stopped, isLost := range map[error]bool{context.Canceled: false, warehouse.UnsavedError{}: true} {
		code, message := outcome(ctx, stopped)
		if code != exitInterrupted || strings.Contains(message, "is not stored") != isLost {
			t.Errorf("after %T: exit code %d, and %q", stopped, code, message)
		}
	}
}
