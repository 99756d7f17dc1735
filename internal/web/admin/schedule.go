package admin

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/web/source"
)

// SyncError is a failed sync whose cause any visitor may be told.
type SyncError struct {
	Err   error
	Cause string
	// RetryAfter, if set, is how long GitHub asks to be left alone.
	RetryAfter time.Duration
	// IsOfPublishing is set if the sync itself went well, so that one from the command line mends nothing.
	IsOfPublishing bool
}

func (e SyncError) Error() string { return e.Err.Error() }
func (e SyncError) Unwrap() error { return e.Err }

// SyncFunc runs one sync under the given settings.
type SyncFunc func(context.Context, config.Settings) error

// SyncState is how a server's syncs have gone.
type SyncState struct {
	IsRunning          bool
	Runs, FailedRuns   int
	Began, Ended, Next time.Time
	failure            error
	// isStopping is set from an admin's request until the sync ends, and wasStopped from then until the next one ends.
	isStopping, wasStopped bool
	// stored is the warehouse's health when its file had storedVersion. runAtFailure is its last run when the failure came.
	stored        health.Assessment
	storedVersion string
	runAtFailure  health.Run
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
	// cancel ends the sync that began last.
	cancel context.CancelFunc
}

// NewSchedule syncs at the start and after each pause of every. If that is zero, only an admin starts a sync. If run is nil, nobody can.
func NewSchedule(from *source.Source, live *config.Live, run SyncFunc, every time.Duration) *Schedule {
	return &Schedule{source: from, config: live, sync: run, every: every, wake: make(chan struct{}, 1), cancel: func() {}}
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

// stop ends the running sync, if there is one. What it has fetched is kept.
func (s *Schedule) stop() {
	s.update(func(state *SyncState) {
		state.isStopping = state.IsRunning
		s.cancel()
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
	stoppable, cancel := context.WithCancel(ctx)
	defer cancel()
	s.readHealth(ctx)
	s.update(func(state *SyncState) {
		state.Began, s.cancel = s.source.Now(), cancel
		if state.isStopping {
			cancel()
		}
	})
	settings, _ := s.config.Current()
	failure := s.sync(stoppable, settings)
	if ctx.Err() != nil {
		return 0
	}
	wasStopped := failure != nil && stoppable.Err() != nil
	if wasStopped {
		failure = nil
	}
	pause = s.every
	if failure != nil {
		s.source.Log.Warn("a sync did not finish", "error", failure)
		s.readHealth(ctx)
		if known, _ := errors.AsType[SyncError](failure); known.RetryAfter > 0 && pause > 0 {
			pause = known.RetryAfter
		}
	}
	s.update(func(state *SyncState) {
		state.IsRunning, state.Ended, state.failure, state.runAtFailure = false, s.source.Now(), failure, state.stored.LastRun
		state.isStopping, state.wasStopped = false, wasStopped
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
