package warehouse

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWaitingWriterLetsReadersInOnlyAtFirst(t *testing.T) {
	file := filepath.Join(t.TempDir(), "test.duckdb")
	synctest.Test(t, func(t *testing.T) {
		w := New(Options{Path: file})
		lockOnce := func(ctx context.Context, lock func(context.Context, string) (func(), error)) error {
			unlock, err := lock(ctx, file)
			if err == nil {
				unlock()
			}
			return err
		}
		glance := func() error {
			ctx, cancel := context.WithTimeout(t.Context(), readersFirst/5)
			defer cancel()
			return lockOnce(ctx, w.lockShared)
		}
		must(t, lockOnce(t.Context(), w.lockExclusive)) // it makes the lock files
		leave, err := w.lockShared(t.Context(), file)
		must(t, err)
		written := make(chan error)
		go func() { written <- lockOnce(t.Context(), w.lockExclusive) }()

		time.Sleep(readersFirst / 2)
		if err := glance(); err != nil {
			t.Errorf("an early reader was kept out: %v", err)
		}
		time.Sleep(readersFirst * 3 / 4)
		if err := glance(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a late reader got %v, want it to wait", err)
		}
		leave()
		must(t, <-written)
	})
}
