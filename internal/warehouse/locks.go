package warehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

const (
	// ownPatience multiplies the wait when the holder is hubtally, whose leases
	// end by themselves, though an export's or a query's may take minutes.
	ownPatience = 20
	noticeAfter = time.Second
	// interruptGrace is how long an interrupted write still waits, which is enough for an ordinary lease to end.
	interruptGrace = 2 * time.Second
	lockPoll       = 3 * time.Millisecond
	openPoll       = 100 * time.Millisecond
)

// lockShared creates no lock files. If they are absent or out of reach, as in
// a read-only folder, DuckDB's own lock still keeps the reader safe.
func (w *Warehouse) lockShared(ctx context.Context, file string) (unlock func(), err error) {
	unlock, err = w.passTurnstile(ctx, file, os.O_RDONLY, (*flock.Flock).TryRLock)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) {
		return func() {}, nil
	}
	return unlock, err
}

func (w *Warehouse) lockExclusive(ctx context.Context, file string) (unlock func(), err error) {
	return w.passTurnstile(ctx, file, os.O_CREATE|os.O_RDWR, (*flock.Flock).TryLock)
}

// passTurnstile holds the turnstile while it waits for the lease lock. So new
// readers queue behind a waiting writer, and a writer's next lease behind a
// waiting reader.
func (w *Warehouse) passTurnstile(ctx context.Context, file string, flag int, try func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	turnstile, lease := newLock(file+".turnstile", flag), newLock(file+".lock", flag)
	defer func() { _ = turnstile.Unlock() }()
	heldHere := &handleFor(file).leaseLocks
	err = w.await(ctx, w.wait*ownPatience, lockPoll, func() (string, error) {
		locked, err := turnstile.TryLock()
		if locked {
			locked, err = try(lease)
		}
		if locked || err != nil {
			return "", err
		}
		if heldHere.Load() > 0 {
			return "another task of this process", nil
		}
		return "another hubtally command", nil
	})
	if err != nil {
		return nil, err
	}
	heldHere.Add(1)
	return func() {
		_ = lease.Unlock()
		heldHere.Add(-1)
	}, nil
}

func newLock(path string, flag int) *flock.Flock {
	return flock.New(path, flock.SetFlag(flag), flock.SetPermissions(0o600))
}

// whileHeld repeats open for as long as it fails on DuckDB's file lock.
func (w *Warehouse) whileHeld(ctx context.Context, open func() error) error {
	return w.await(ctx, w.wait, openPoll, func() (string, error) {
		err := open()
		if holder := holderOf(err); holder != "" {
			return holder, nil
		}
		return "", err
	})
}

// await repeats try until it names no holder.
func (w *Warehouse) await(ctx context.Context, limit, pause time.Duration, try func() (holder string, err error)) error {
	start, told := time.Now(), false
	for {
		holder, err := try()
		if holder == "" {
			return err
		}
		waited := time.Since(start)
		if !told && waited >= min(noticeAfter, limit/2) {
			w.notify(fmt.Sprintf("%s is open in %s; waiting up to %s for it to close", w.path, holder, limit))
			told = true
		}
		if waited >= limit {
			return fmt.Errorf("%w: %s still holds the lock on %s after %s; close it there and run this again (nothing was lost)", ErrHeld, holder, w.path, limit)
		}
		if waited >= interruptGrace && w.isInterrupted() {
			return context.Canceled
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (w *Warehouse) isInterrupted() bool {
	select {
	case <-w.interrupted:
		return true
	default:
		return false
	}
}

var (
	lockConflict = regexp.MustCompile(`Conflicting lock|Could not set lock.*temporarily unavailable|used by another process|already open in`)
	lockHolder   = regexp.MustCompile(`(?:held in|already open in)\s+(.*?PID \d+\)?)`)
)

// holderOf names the program whose lock caused err, or returns "" for any other error.
func holderOf(err error) string {
	switch {
	case errors.Is(err, errOpenHere):
		return "this process"
	case err == nil || !lockConflict.MatchString(err.Error()):
		return ""
	}
	if m := lockHolder.FindStringSubmatch(err.Error()); m != nil {
		return m[1]
	}
	return "another program"
}

// readApart is a read lease on an instance of its own, for work that the
// sealed, shared one cannot do.
func (w *Warehouse) readApart(ctx context.Context, open func(context.Context, string) (*database, error), fn func(*Lease) error) error {
	file, err := w.existingFile()
	if err != nil {
		return err
	}
	unlock, err := w.lockShared(ctx, file)
	if err != nil {
		return err
	}
	defer unlock()
	w.clearLeftovers(file)
	var db *database
	err = w.whileHeld(ctx, func() (err error) {
		db, err = open(ctx, file)
		return err
	})
	if err != nil {
		return w.explain(err)
	}
	defer db.close()
	return diagnose(file, db.snapshot(ctx, fn))
}
