package admin

import (
	"context"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	// longSync is when a running sync gets a banner. One that loses GitHub midway retries for minutes before it fails.
	longSync = time.Minute
	// glanceTimeout is how long a page waits for the warehouse, for something that it can do without.
	glanceTimeout = 3 * time.Second
)

// readHealth follows the warehouse, which other commands write too. If it fails, a banner only has an older age or none.
func (s *Schedule) readHealth(ctx context.Context) {
	version := s.source.Warehouse.Version()
	if version == s.State().storedVersion {
		return
	}
	if stored, err := s.source.Health(ctx); err == nil {
		s.update(func(state *SyncState) { state.stored, state.storedVersion = stored, version })
	}
}

// Current is State without a failure that a sync from the command line has since made good.
func (s *Schedule) Current(ctx context.Context) SyncState {
	if s.State().failure == nil {
		return s.State()
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	s.readHealth(ctx)
	s.update(func(state *SyncState) {
		known, _ := errors.AsType[SyncError](state.failure)
		if last := state.stored.LastRun; last.IsComplete && last != state.runAtFailure && !known.IsOfPublishing {
			state.failure = nil
		}
	})
	return s.State()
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
	case state.isStopping:
		return "The sync is stopping."
	case state.IsRunning:
		return "A sync is running."
	case state.Next.IsZero():
		return "No sync is scheduled."
	}
	wait, layout := max(0, state.Next.Sub(now)), "at 15:04 UTC"
	if wait > 12*time.Hour { // the time alone could be taken for today's
		layout = "on 2 January at 15:04 UTC"
	}
	return "The next try is in " + termtext.Duration(wait) + ", " + state.Next.UTC().Format(layout) + "."
}
