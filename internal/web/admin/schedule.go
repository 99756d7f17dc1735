package admin

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/source"
)

// SyncError is a failed sync whose cause any visitor may be told.
type SyncError struct {
	Err   error
	Cause string
	// RetryAfter, if set, is how long GitHub asks to be left alone.
	RetryAfter time.Duration
}

func (e SyncError) Error() string { return e.Err.Error() }
func (e SyncError) Unwrap() error { return e.Err }

// longSync is when a running sync gets a banner. One that loses GitHub midway retries for minutes before it fails.
const longSync = time.Minute

// SyncFunc runs one sync under the given settings.
type SyncFunc func(context.Context, config.Settings) error

// SyncState is how a server's syncs have gone.
type SyncState struct {
	IsRunning          bool
	Runs, FailedRuns   int
	Began, Ended, Next time.Time
	failure            error
	stored             health.Assessment // as of the last start or failure
}

// Schedule runs a server's syncs, one at a time.
type Schedule struct {
	source *source.Source
	config *config.Live
	sync   SyncFunc
	every  time.Duration

	wake  chan struct{}
	mu    sync.Mutex
	state SyncState
}

// NewSchedule syncs at the start and after each pause of every. If that is zero, only an admin starts a sync. If run is nil, nobody can.
func NewSchedule(from *source.Source, live *config.Live, run SyncFunc, every time.Duration) *Schedule {
	return &Schedule{source: from, config: live, sync: run, every: every, wake: make(chan struct{}, 1)}
}

// State gives a copy of the present state.
func (s *Schedule) State() SyncState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *Schedule) update(change func(*SyncState)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

// startNow asks for a sync, unless one is running.
func (s *Schedule) startNow() {
	s.update(func(state *SyncState) {
		if !state.IsRunning {
			state.IsRunning = true
			s.wake <- struct{}{} // there is room, since the last request was taken before its sync ended
		}
	})
}

// Run runs the syncs until ctx ends.
func (s *Schedule) Run(ctx context.Context) {
	var due <-chan time.Time
	if s.every > 0 {
		s.startNow()
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			s.startNow()
		case <-s.wake:
			pause := s.syncOnce(ctx)
			if pause > 0 {
				due = time.After(pause)
			}
		}
	}
}

func (s *Schedule) syncOnce(ctx context.Context) (pause time.Duration) {
	stored, _ := s.source.Health(ctx) // if this fails, the banner only lacks the data's age
	s.update(func(state *SyncState) { state.Began, state.stored = s.source.Now(), stored })
	settings, _ := s.config.Current()
	failure := s.sync(ctx, settings)
	if ctx.Err() != nil {
		return 0
	}
	pause = s.every
	if failure != nil {
		s.source.Log.Warn("a sync did not finish", "error", failure)
		stored, _ = s.source.Health(ctx)
		if known, _ := errors.AsType[SyncError](failure); known.RetryAfter > 0 && pause > 0 {
			pause = known.RetryAfter
		}
	}
	s.update(func(state *SyncState) {
		state.IsRunning, state.Ended, state.failure, state.stored = false, s.source.Now(), failure, stored
		state.Began = time.Time{}
		state.Runs++
		if failure != nil {
			state.FailedRuns++
		}
		if pause > 0 {
			state.Next = state.Ended.Add(pause)
		}
	})
	return pause
}

// Banner is empty unless the last sync failed, or this one is taking long.
func (state SyncState) Banner(now time.Time) string {
	if state.failure == nil {
		if state.Began.IsZero() || now.Sub(state.Began) < longSync {
			return ""
		}
		text := "A sync has been running for " + termtext.Duration(now.Sub(state.Began)) + "."
		if condition := state.stored.Condition(now); condition != "" {
			text += " Until it ends, the data may be " + condition + "."
		}
		return text
	}
	text := "The last sync did not finish, and the Admin page says why."
	if known, isKnown := errors.AsType[SyncError](state.failure); isKnown {
		text = known.Cause + "."
	}
	if condition := state.stored.Condition(now); condition != "" {
		text += " The data is " + condition + "."
	}
	return text + " " + state.nextSync(now)
}

func (state SyncState) nextSync(now time.Time) string {
	switch {
	case state.IsRunning:
		return "A sync is running."
	case state.Next.IsZero():
		return "No sync is scheduled."
	}
	return "The next try is in " + termtext.Duration(max(0, state.Next.Sub(now))) + ", at " + state.Next.UTC().Format("15:04 UTC") + "."
}
