package warehouse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAWaitSaysWhetherTheLockIsThisProcessOwn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "w.duckdb")
	w := New(Options{Path: file, Wait: time.Millisecond})
	wantHolder := func(holder string) {
		t.Helper()
		if _, err := w.lockShared(t.Context(), file); err == nil || !strings.Contains(err.Error(), holder) {
			t.Errorf("want %q, got %v", holder, err)
		}
	}
	unlock, err := w.lockExclusive(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	wantHolder("another task of this process")
	unlock()

	foreign := newLock(file+".lock", os.O_RDWR)
	if err := foreign.Lock(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = foreign.Unlock() }()
	wantHolder("another hubtally command")
}
