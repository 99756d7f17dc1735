package scratch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSweepRemovesOnlyWhatHasNoOwner(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parent, longAgo := t.TempDir(), time.Now().Add(-2*abandonedAfter)
	live, err := New(parent)
	must(err)
	defer live.Remove()
	must(os.Chtimes(filepath.Dir(live.Path), longAgo, longAgo))
	killed, err := New(parent)
	must(err)
	must(killed.lock.Unlock())
	stays := map[string]bool{live.Path: true, filepath.Dir(killed.Path): false}
	for _, c := range []struct {
		name                   string
		isFolder, isOld, stays bool
	}{
		{".hubtally-scratch-1", true, false, true}, // about to be locked
		{".hubtally-scratch-2", true, true, false},
		{".hubtally-export-3", true, false, true},
		{".hubtally-export-4", true, true, false},
		{".hubtally-export-mine", true, true, true},
		{".hubtally-1234567890", false, true, false},
		{".hubtally-1234567891", false, false, true},
		{".hubtally-20260101", false, true, true},
	} {
		path := filepath.Join(parent, c.name)
		if c.isFolder {
			must(os.Mkdir(path, 0o700))
		} else {
			must(os.WriteFile(path, nil, 0o600))
		}
		if c.isOld {
			must(os.Chtimes(path, longAgo, longAgo))
		}
		stays[path] = c.stays
	}
	Sweep(parent)
	for path, wanted := range stays {
		if _, err := os.Stat(path); (err == nil) != wanted {
			t.Errorf("%s should stay: %v, but got %v", path, wanted, err)
		}
	}
}
