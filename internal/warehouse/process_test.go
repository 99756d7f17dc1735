//go:build unix

package warehouse

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if role := os.Getenv("WAREHOUSE_TEST_ROLE"); role != "" {
		fmt.Println(play(context.Background(), role, New(Options{Path: os.Args[1], Command: "hubtally " + role})))
		return
	}
	m.Run()
}

// play is another process. It prints a line once it is under way.
func play(ctx context.Context, role string, w *Warehouse) (err error) {
	ready := sync.OnceFunc(func() { fmt.Println("ready") })
	replaceAll := func(l *Lease) error {
		_, err := l.Exec(ctx, `DELETE FROM item_labels; DELETE FROM item_assignees;
			INSERT INTO item_labels SELECT uuid(), uuid() FROM range(50000); INSERT INTO item_assignees FROM item_labels`)
		return err
	}
	switch role {
	case "reader":
		for err == nil {
			err = w.Read(ctx, func(*Lease) error { ready(); time.Sleep(100 * time.Millisecond); return nil })
		}
	case "slow reader":
		for err == nil {
			err = w.Read(ctx, func(*Lease) error { ready(); time.Sleep(2 * longLease); return nil })
		}
	case "sql":
		return w.Read(ctx, func(*Lease) error { ready(); time.Sleep(time.Minute); return nil })
	case "read-only client":
		db, err := sql.Open("duckdb", w.Path()+"?access_mode=read_only")
		if err != nil {
			return err
		}
		ready()
		time.Sleep(time.Minute)
		return db.Close()
	case "sync":
		for _, err = w.Claim("sync"); err == nil; ready() {
			err = w.Write(ctx, replaceAll)
		}
	case "client":
		db, err := sql.Open("duckdb", w.Path())
		if err != nil {
			return err
		}
		if _, err := db.ExecContext(ctx, "INSERT INTO item_labels VALUES ('2', 'client')"); err != nil {
			return err
		}
		ready()
		time.Sleep(time.Minute)
		return db.Close()
	case "export":
		staging, err := makeStaging(filepath.Join(filepath.Dir(w.Path()), "out"))
		if err != nil {
			return err
		}
		defer staging.Remove()
		return w.Spool(ctx, staging.Path, func(l *Lease) error {
			_, err := l.Exec(ctx, "COPY item_labels TO "+QuoteText(filepath.Join(staging.Path, "private.csv")))
			ready()
			time.Sleep(time.Minute)
			return err
		})
	case "full disk":
		signal.Ignore(syscall.SIGXFSZ)
		return errors.Join(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2 << 20, Max: 2 << 20}), w.Write(ctx, replaceAll))
	case "stranger":
		if os.Getuid() == 0 {
			err = syscall.Setuid(65534)
		}
		err = errors.Join(err, w.Read(ctx, nothing))
		if err == nil {
			return fmt.Errorf("write: %w", w.Write(ctx, nothing))
		}
	}
	return err
}

func start(t *testing.T, role string, w *Warehouse) (pid int, firstLine string, kill func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], w.Path())
	cmd.Env = append(os.Environ(), "WAREHOUSE_TEST_ROLE="+role, "TMPDIR="+t.TempDir())
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	firstLine, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return cmd.Process.Pid, firstLine, kill
}

// impatient gives up on another hubtally after 10 s, so that starving fails a test instead of hanging it.
func impatient(w *Warehouse) *Warehouse {
	return New(Options{Path: w.Path(), Wait: 10 * time.Second / ownPatience})
}

func TestOverlappingReadersLetTheWriterIn(t *testing.T) {
	w := impatient(seeded(t))
	for range 3 {
		if _, line, _ := start(t, "reader", w); line != "ready\n" {
			t.Fatal(line)
		}
	}
	for range 3 {
		write(t, w, "UPDATE item_labels SET name = name || '!'")
	}
	wantLabels(t, w, "bug!!!")
}

func TestOverlappingLongReadersLetTheWriterIn(t *testing.T) {
	t.Parallel()
	w := New(Options{Path: seeded(t).Path(), Wait: 30 * time.Second / ownPatience})
	for range 4 {
		start(t, "slow reader", w)
		time.Sleep(longLease / 2)
	}
	write(t, w, "UPDATE item_labels SET name = 'defect'")
	wantLabels(t, w, "defect")
}

func TestReadersGoOnWhileAWriterWaitsForALongOne(t *testing.T) {
	for role, name := range map[string]string{
		"sql": "`hubtally sql` (process %d, since 20", "export": "`hubtally export` (process %d, since 20", "read-only client": "PID %d",
	} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			w, notices := impatient(seeded(t)), make(chan string, 10)
			pid, _, kill := start(t, role, w)
			writer, written := New(Options{Path: w.Path(), Notify: func(m string) { notices <- m }}), make(chan error)
			go func() {
				written <- writer.Write(t.Context(), func(l *Lease) error {
					_, err := l.Exec(t.Context(), "UPDATE item_labels SET name = 'defect'")
					return err
				})
			}()
			if notice, want := <-notices, fmt.Sprintf(name, pid); !strings.Contains(notice, want) {
				t.Errorf("the writer says %q, want %q in it", notice, want)
			}
			for range 3 {
				wantLabels(t, w, "bug")
			}
			kill()
			must(t, <-written)
			wantLabels(t, w, "defect")
			if _, err := os.Stat(w.Path() + holdersSuffix); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("the killed reader's note is still there: %v", err)
			}
		})
	}
}

func TestAHeldUpCommitLandsBeforeTheNext(t *testing.T) {
	t.Parallel()
	w := impatient(seeded(t))
	committer := &Committer[Batch]{Warehouse: w, Apply: func(ctx context.Context, l *Lease, b *Batch) error { return b.Apply(ctx, l) }}
	_, _, kill := start(t, "sql", w)
	committer.Add(func(b *Batch) { b.Exec("UPDATE item_labels SET name = name || ' first'") })
	must(t, committer.CommitUnlessHeldUp(t.Context()))
	committer.Add(func(b *Batch) { b.Exec("UPDATE item_labels SET name = name || ' second'") })
	wantLabels(t, w, "bug")
	kill()
	must(t, committer.Commit(t.Context()))
	wantLabels(t, w, "bug first second")
}

func TestTheCommitThatCreatesTheFileGoesOnByItselfAndLandsFirst(t *testing.T) {
	t.Parallel()
	w, hasReturned := newWarehouse(t), make(chan struct{})
	committer := &Committer[Batch]{Warehouse: w, Apply: func(ctx context.Context, l *Lease, b *Batch) error {
		<-hasReturned
		return b.Apply(ctx, l)
	}}
	committer.Add(func(b *Batch) { b.Exec("INSERT INTO item_labels VALUES ('1', 'first')") })
	must(t, committer.CommitUnlessHeldUp(t.Context()))
	close(hasReturned)
	committer.Add(func(b *Batch) { b.Exec("UPDATE item_labels SET name = name || ' second'") })
	must(t, committer.Commit(t.Context()))
	wantLabels(t, w, "first second")
}

func TestACommitThatCanWaitKeepsNoReaderOut(t *testing.T) {
	t.Parallel()
	w, commits := seeded(t), 0
	committer := &Committer[Batch]{Warehouse: w, Committed: func(*Batch) { commits++ }}
	committer.Apply = func(ctx context.Context, l *Lease, b *Batch) error { return b.Apply(ctx, l) }
	rename := func(b *Batch) { b.Exec("UPDATE item_labels SET name = name || '!'") }
	must(t, w.Read(t.Context(), func(*Lease) error {
		committer.Add(rename)
		return committer.CommitUnlessHeldUp(t.Context())
	}))
	committer.Add(rename)
	must(t, committer.CommitUnlessHeldUp(t.Context()))
	wantLabels(t, w, "bug!!")
	if commits != 1 {
		t.Errorf("made %d commits, want both changes in one", commits)
	}
}

func TestAFailedFirstReadEndsTheRead(t *testing.T) {
	t.Parallel()
	w := seeded(t).Under(Settings{}).ReadingFirst(func(l *Lease) error {
		_, err := l.Exec(t.Context(), "FROM nowhere")
		return err
	})
	wantError(t, w.Read(t.Context(), nothing), "nowhere")
}

func TestABusyWriterLetsReadersIn(t *testing.T) {
	w := impatient(seeded(t))
	start(t, "sync", w)
	const query = "SELECT min(name) FROM item_labels"
	for first := read[string](t, w, query)[0]; read[string](t, w, query)[0] == first; {
		if !w.Running("sync") {
			t.Fatal("the writer stopped")
		}
	}
	_, err := w.Export(t.Context(), t.TempDir(), ExportOptions{})
	must(t, err)
}

func TestKilledSync(t *testing.T) {
	w := seeded(t)
	for round := range 4 {
		pid, _, kill := start(t, "sync", w)
		var busy *BusyError
		if _, err := w.Claim("sync"); !errors.As(err, &busy) || busy.PID != pid || busy.Since.IsZero() || !w.Running("sync") {
			t.Fatalf("got %v, want process %d named", err, pid)
		}
		time.Sleep(time.Duration(round) * 45 * time.Millisecond)
		kill()
		// Rows of one write match across the tables, and those of two do not.
		got := read[int](t, w, "SELECT count(*) FROM item_labels FULL JOIN item_assignees USING (item_id)")
		if got[0] != 50000 || w.Running("sync") {
			t.Fatalf("after a kill: %d rows, running %v", got[0], w.Running("sync"))
		}
	}
}

func TestRunningNeverFailsAClaim(t *testing.T) {
	w := newWarehouse(t)
	ctx, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() {
		for ctx.Err() == nil {
			w.Running("sync")
		}
	})
	for range 100 {
		release, err := w.Claim("sync")
		must(t, err)
		release()
	}
}

func TestAnotherProgramHoldsTheFile(t *testing.T) {
	var notices []string
	w := seeded(t)
	hasty := New(Options{Path: w.Path(), Wait: 50 * time.Millisecond, Notify: func(m string) { notices = append(notices, m) }})
	pid, _, kill := start(t, "client", w)
	wantError(t, hasty.Write(t.Context(), nothing), fmt.Sprint("PID ", pid))
	if err := hasty.Read(t.Context(), nothing); !errors.Is(err, ErrHeld) || len(notices) != 2 {
		t.Errorf("got %v and notices %q", err, notices)
	}
	// The killed client leaves its row in a write-ahead log.
	kill()
	wantLabels(t, w, "bug client")
	write(t, w, "INSERT INTO item_labels VALUES ('3', 'later')")
	wantLabels(t, w, "bug client later")
}

func TestAKilledExportIsClearedAndALiveOneIsNot(t *testing.T) {
	w := seeded(t)
	dir := filepath.Join(filepath.Dir(w.Path()), "out")
	_, _, kill := start(t, "export", w)
	for _, wanted := range []int{1, 0} {
		_, err := w.Export(t.Context(), dir, ExportOptions{NoPersonal: true})
		must(t, err)
		if left, _ := filepath.Glob(filepath.Join(dir, ".*", "*", "private.csv")); len(left) != wanted {
			t.Errorf("found %q, want %d", left, wanted)
		}
		kill()
	}
}

func TestALogBesideARestoredBackup(t *testing.T) {
	w := seeded(t)
	backup := contents(t, w.Path())
	write(t, w, "INSERT INTO item_labels VALUES ('3', 'later')")
	_, _, kill := start(t, "client", w)
	kill()
	must(t, os.WriteFile(w.Path(), []byte(backup), 0o600))
	wantError(t, w.Read(t.Context(), nothing), "move the log away")
	wantError(t, w.Write(t.Context(), nothing), "w.duckdb.wal does not fit")
	must(t, os.Remove(logPath(w.Path())))
	wantLabels(t, w, "bug")
}

func TestFullDisk(t *testing.T) {
	w := seeded(t)
	if _, line, _ := start(t, "full disk", w); !strings.Contains(line, "no room on the disk") {
		t.Error(line)
	}
	wantLabels(t, w, "bug")
}

func TestFilesAreForTheirOwnerAlone(t *testing.T) {
	root, ctx := filepath.Join(t.TempDir(), "new"), t.Context()
	defer syscall.Umask(syscall.Umask(0))
	w := New(Options{Path: filepath.Join(root, "w.duckdb")})
	release, err := w.Claim("sync")
	must(t, err)
	defer release()
	write(t, w, "INSERT INTO item_labels VALUES ('1', 'bug')")
	must(t, w.Scrub(ctx, nothing))
	_, err = w.Export(ctx, filepath.Join(root, "out"), ExportOptions{})
	must(t, err)
	must(t, filepath.Walk(root, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestReadOnlyFolder(t *testing.T) {
	w := seeded(t)
	dir := filepath.Dir(w.Path())
	must(t, errors.Join(os.Chmod(w.Path(), 0o444), os.Chmod(dir, 0o555), os.Chmod(filepath.Dir(dir), 0o755)))
	defer func() { must(t, os.Chmod(dir, 0o700)) }()
	if _, line, _ := start(t, "stranger", w); !strings.HasPrefix(line, "write: cannot use") {
		t.Error(line)
	}
}
