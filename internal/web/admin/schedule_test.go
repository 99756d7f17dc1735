package admin

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/health"
)

func TestALongSyncSaysHowOldTheDataIs(t *testing.T) {
	began := time.Unix(6000, 0)
	state := SyncState{IsRunning: true, Began: began, stored: health.Assessment{Stalest: began.Add(-time.Hour)}}
	if got := state.Banner(began.Add(longSync - time.Second)); got != "" {
		t.Errorf("a short sync has the banner %q", got)
	}
	if got := state.Banner(began.Add(2 * time.Minute)); !strings.Contains(got, "running for 2m") || !strings.Contains(got, "1h02m old") {
		t.Errorf("a long sync has the banner %q", got)
	}
}

func TestADistantTryHasItsDay(t *testing.T) {
	now := time.Date(2026, 5, 1, 9, 0, 0, 0, time.UTC)
	for wait, want := range map[time.Duration]string{time.Hour: ", at 10:00 UTC.", 24 * time.Hour: ", on 2 May at 09:00 UTC."} {
		if got := (SyncState{Next: now.Add(wait)}).nextSync(now); !strings.HasSuffix(got, want) {
			t.Errorf("after %s: %q", wait, got)
		}
	}
}
