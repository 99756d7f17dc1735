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
