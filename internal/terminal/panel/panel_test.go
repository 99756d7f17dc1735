package panel

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
)

func TestPlainLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		tracker, start := progress.New(), time.Now()
		status := func() github.Status {
			s := github.Status{GraphQL: github.Quota{Known: true, Limit: 5000, Remaining: 4000}}
			if time.Since(start) >= 11*time.Second {
				s.Wait = github.Wait{Reason: "secondary limit", Until: start.Add(16 * time.Second)}
			}
			return s
		}
		panel := Start(Options{Out: &out, Tracker: tracker, Status: status, HeldBy: func() string { return "`hubtally sql`" }})
		pulls := tracker.Task("pulls")
		pulls.AddTotal(2000)
		time.Sleep(refreshEvery / 2)
		for range 150 {
			tracker.Warn("no \x1b[2Jscope")
			pulls.Advance(10)
			time.Sleep(refreshEvery)
		}
		pulls.Finish()
		panel.Stop()
		want := "warning: no \ufffd[2Jscope\n" +
			"[10s] pulls 1,000 of 2,000; about 10s left; GraphQL quota 4,000; waiting for `hubtally sql` to close the warehouse\n" +
			"waiting 5s: secondary limit\n" +
			"pulls: 1,500 of 2,000 done\n"
		if diff := cmp.Diff(want, out.String()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestLivePrintsLateWarningsOnceAndSwitchesNoMode(t *testing.T) {
	var out strings.Builder
	tracker := progress.New()
	panel := Start(Options{Out: &out, Terminal: true, Environ: []string{"TERM=xterm"}, Title: "Syncing", Tracker: tracker})
	fmt.Fprintln(panel, "a log line")
	tracker.Warn("last words")
	panel.Stop()
	for text, want := range map[string]int{"a log line": 1, "last words": 1, ansi.SetModeBracketedPaste: 0, ansi.SetModeAltScreenSaveCursor: 0} {
		if got := strings.Count(out.String(), text); got != want {
			t.Errorf("%q occurs %d times in %q", text, got, out.String())
		}
	}
}

func TestDrawFitsEveryWidth(t *testing.T) {
	f := frame{
		Snapshot: progress.Snapshot{
			Tasks:    []progress.TaskState{{Name: "pulls", Done: 61204, Total: 100000, Note: "acme/日本語\a" + strings.Repeat("x", 200)}},
			Counters: []progress.Counter{{Name: "new", Value: 1204}},
		},
		title: strings.Repeat("Syncing acme ", 20), elapsed: time.Minute, left: time.Hour,
		quotas: []quota{{"GraphQL", 200, 5000, time.Hour}}, wait: wait{"the GraphQL quota is at its reserve", time.Hour}, heldBy: "`hubtally\a sql`",
	}
	for width := 2; width < 140; width++ {
		drawn := ansi.Strip(draw(f, width))
		for line := range strings.Lines(drawn) {
			if ansi.StringWidth(line) >= width || strings.Contains(line, "\a") {
				t.Fatalf("at %d columns: %q", width, line)
			}
		}
		for _, want := range []string{"61,204 of 100,000", "about 1h00m left", "1,204 new", "200 of 5,000", "waiting 1h00m", "reserve", "sql`"} {
			if width >= 32 && !strings.Contains(drawn, want) {
				t.Fatalf("at %d columns, %q is missing from\n%s", width, want, drawn)
			}
		}
	}
}

func TestQuotaColours(t *testing.T) {
	for remaining, want := range map[int]string{2001: green.Render("x"), 2000: yellow.Render("x"), 500: red.Render("x")} {
		if got := quotaMeter(quota{remaining: remaining, limit: 5000}).colour.Render("x"); got != want {
			t.Errorf("%d left: got %q, want %q", remaining, got, want)
		}
	}
}

func TestAWaitIsNotTakenForSlowWork(t *testing.T) {
	var p pace
	at := func(elapsed time.Duration, done int, w wait) time.Duration {
		tasks := []progress.TaskState{{Done: done, Total: 100}}
		return p.timeLeft(frame{Snapshot: progress.Snapshot{Tasks: tasks}, elapsed: elapsed, wait: w})
	}
	got := []time.Duration{
		at(time.Second, 1, wait{}), at(10*time.Second, 10, wait{}),
		at(time.Hour, 10, wait{"quota", time.Second}), at(time.Hour+time.Second, 11, wait{}),
	}
	if diff := cmp.Diff([]time.Duration{0, 90 * time.Second, 91 * time.Second, 89 * time.Second}, got); diff != "" {
		t.Error(diff)
	}
}
