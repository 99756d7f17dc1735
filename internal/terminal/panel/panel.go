// Package panel shows a running job: a live panel at a terminal, and plain lines anywhere else.
package panel

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const refreshEvery = 100 * time.Millisecond

// Options says what to show and where.
type Options struct {
	Out      io.Writer
	Terminal bool       // whether Out can redraw
	Environ  []string   // for TERM and NO_COLOR
	Level    slog.Level // above info hides progress, and above warn the warnings too
	Title    string     // such as "Syncing acme"
	Tracker  *progress.Tracker
	Status   func() github.Status // may be nil
	HeldBy   func() string        // who keeps the warehouse from the job, if anyone; may be nil
}

// Panel is a display that runs until Stop. It never reads input, so the terminal stays in its usual mode,
// where Ctrl-C is a signal that cancels the job's context, and the panel stays up while the job winds down.
type Panel struct {
	options  Options
	display  display
	started  time.Time
	pace     pace
	warned   int
	told     int // notes printed so far
	stop     chan struct{}
	finished chan struct{}
}

type display interface {
	show(frame)
	print(text string) // safe for concurrent use
	close()
}

// Start begins to show the job.
func Start(options Options) *Panel {
	p := &Panel{options: options, started: time.Now(), stop: make(chan struct{}), finished: make(chan struct{})}
	if options.Terminal && options.Level <= slog.LevelInfo {
		p.display = startLive(options.Out, options.Environ)
	} else {
		p.display = newPlain(options.Out)
	}
	go p.run()
	return p
}

// Stop shows the final state and gives the terminal back. Call it once.
func (p *Panel) Stop() {
	close(p.stop)
	<-p.finished
}

// Write prints whole lines above the panel, so that a logger can share its stream.
func (p *Panel) Write(lines []byte) (int, error) {
	p.display.print(termtext.Block(strings.TrimSuffix(string(lines), "\n")))
	return len(lines), nil
}

func (p *Panel) run() {
	defer close(p.finished)
	defer p.display.close()
	ticker := time.NewTicker(refreshEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.refresh(false)
		case <-p.stop:
			p.refresh(true)
			return
		}
	}
}

func (p *Panel) refresh(final bool) {
	now := time.Now()
	f := frame{Snapshot: p.options.Tracker.Snapshot(), title: termtext.Line(p.options.Title), elapsed: now.Sub(p.started), final: final}
	if p.options.Status != nil {
		f.setStatus(p.options.Status(), now)
	}
	if p.options.HeldBy != nil {
		f.heldBy = p.options.HeldBy()
	}
	f.left = p.pace.timeLeft(f)
	if p.options.Level <= slog.LevelWarn {
		for _, message := range f.Warnings[p.warned:] {
			p.display.print("warning: " + termtext.Line(message))
		}
		p.warned = len(f.Warnings)
	}
	if p.options.Level <= slog.LevelInfo {
		for _, message := range f.Notes[p.told:] {
			p.display.print("note: " + termtext.Line(message))
		}
		p.told = len(f.Notes)
		p.display.show(f)
	}
}

// frame is everything shown at one moment.
type frame struct {
	progress.Snapshot
	title   string
	elapsed time.Duration
	left    time.Duration // zero while unknown
	quotas  []quota
	wait    wait
	heldBy  string
	final   bool
}

// waits says what the job is waiting for.
func (f *frame) waits() (lines []string) {
	if f.wait.reason != "" {
		lines = append(lines, f.wait.String())
	}
	if f.heldBy != "" {
		lines = append(lines, "waiting for "+termtext.Line(f.heldBy)+" to close the warehouse")
	}
	return lines
}

// quota is one of GitHub's allowances. Its limit is zero until GitHub has stated it.
type quota struct {
	name             string
	remaining, limit int
	resetsIn         time.Duration
}

// wait is a pause in the requests. The zero value is none.
type wait struct {
	reason string
	left   time.Duration
}

func (w wait) String() string {
	return fmt.Sprintf("waiting %s: %s", termtext.Duration(max(w.left, time.Second)), termtext.Line(w.reason))
}

func (f *frame) setStatus(status github.Status, now time.Time) {
	add := func(name string, q github.Quota) {
		if !q.Known {
			q = github.Quota{Reset: now}
		}
		f.quotas = append(f.quotas, quota{name, q.Remaining, q.Limit, q.Reset.Sub(now)})
	}
	if status.GraphQL.Known || status.REST.Known { // a server with limits switched off states neither
		add("GraphQL", status.GraphQL)
		add("REST", status.REST)
	}
	if status.Wait.Until.After(now) {
		f.wait = wait{status.Wait.Reason, status.Wait.Until.Sub(now)}
	}
}

func (f *frame) counters() []string {
	var words []string
	for _, counter := range f.Counters {
		words = append(words, termtext.Number(counter.Value)+" "+termtext.Line(counter.Name))
	}
	return words
}

// amount says how far a task is. The total is left out if it is unknown or has been reached.
func amount(task progress.TaskState) string {
	if task.Total <= 0 || task.Finished && task.Done == task.Total {
		return termtext.Number(task.Done)
	}
	return termtext.Number(task.Done) + " of " + termtext.Number(task.Total)
}
