package web

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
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

type syncState struct {
	isRunning          bool
	began, ended, next time.Time
	failure            error
	coveredTo          time.Time // as of the last start or failure
	runs, failedRuns   int
}

type schedule struct {
	wake  chan struct{}
	mu    sync.Mutex
	state syncState
}

func (c *schedule) read() syncState {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *schedule) update(change func(*syncState)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.state)
}

// startNow asks for a sync, unless one is running.
func (c *schedule) startNow() {
	c.update(func(state *syncState) {
		if !state.isRunning {
			state.isRunning = true
			c.wake <- struct{}{} // there is room, since the last request was taken before its sync ended
		}
	})
}

func (s *Server) syncRegularly(ctx context.Context) {
	var due <-chan time.Time
	if s.SyncEvery > 0 {
		s.schedule.startNow()
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			s.schedule.startNow()
		case <-s.schedule.wake:
			if pause := s.syncOnce(ctx); pause > 0 {
				due = time.After(pause)
			}
		}
	}
}

func (s *Server) syncOnce(ctx context.Context) (pause time.Duration) {
	stored, _ := s.Site.health(ctx) // without it, the banner only lacks the age
	s.schedule.update(func(state *syncState) { state.began, state.coveredTo = s.Site.Now(), stored.coveredTo })
	settings, _ := s.Config.Current()
	failure := s.Sync(ctx, settings)
	if ctx.Err() != nil {
		return 0
	}
	if pause = s.SyncEvery; failure != nil {
		s.Site.Log.Warn("a sync did not finish", "error", failure)
		stored, _ = s.Site.health(ctx)
		if known, _ := errors.AsType[SyncError](failure); known.RetryAfter > 0 && pause > 0 {
			pause = known.RetryAfter
		}
	}
	s.schedule.update(func(state *syncState) {
		state.isRunning, state.ended, state.failure, state.coveredTo = false, s.Site.Now(), failure, stored.coveredTo
		state.began = time.Time{}
		if state.runs++; failure != nil {
			state.failedRuns++
		}
		if pause > 0 {
			state.next = state.ended.Add(pause)
		}
	})
	return pause
}

// banner is empty unless the last sync failed, or this one is taking long.
func (state syncState) banner(now time.Time) string {
	if state.failure == nil {
		if state.began.IsZero() || now.Sub(state.began) < longSync {
			return ""
		}
		text := "A sync has been running for " + termtext.Duration(now.Sub(state.began)) + "."
		if !state.coveredTo.IsZero() {
			text += " Until it ends, the data may be " + termtext.Duration(max(0, now.Sub(state.coveredTo))) + " old."
		}
		return text
	}
	text := "The last sync did not finish, and the Admin page says why."
	if known, isKnown := errors.AsType[SyncError](state.failure); isKnown {
		text = known.Cause + "."
	}
	if !state.coveredTo.IsZero() {
		text += " The data is " + termtext.Duration(max(0, now.Sub(state.coveredTo))) + " old."
	}
	return text + " " + state.outlook(now)
}

func (state syncState) outlook(now time.Time) string {
	switch {
	case state.isRunning:
		return "A sync is running."
	case state.next.IsZero():
		return "No sync is scheduled."
	}
	return "The next try is in " + termtext.Duration(max(0, state.next.Sub(now))) + ", at " + state.next.UTC().Format("15:04 UTC") + "."
}
