package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// ownPatience multiplies the wait when the holder is hubtally, whose leases
	// end by themselves, though an export's or a query's may take minutes.
	ownPatience = 20
	noticeAfter = time.Second
	// readersFirst is how long a waiting writer still lets new readers in, since people wait for those.
	readersFirst = 500 * time.Millisecond
	// longLease is the age at which a lease first counts as long.
	longLease = time.Second
	// longLeaseGrowth multiplies that age each time a writer stands aside.
	longLeaseGrowth = 4
	// interruptGrace is how long an interrupted write still waits, which is enough for an ordinary lease to end.
	interruptGrace = 2 * time.Second
	lockPoll       = 3 * time.Millisecond
	openPoll       = 100 * time.Millisecond
)

// lockShared creates no lock files. If they are absent or out of reach, as in
// a read-only folder, DuckDB's own lock still keeps the reader safe.
func (w *Warehouse) lockShared(ctx context.Context, file string) (unlock func(), err error) {
	turnstile, lease := newLocks(file, os.O_RDONLY)
	defer func() { _ = turnstile.Unlock() }()
	err = w.await(ctx, w.wait*ownPatience, lockPoll, func() (string, error) {
		locked, err := passTurnstile(turnstile, lease.TryRLock)
		if locked || err != nil {
			return "", err
		}
		return w.describe(holdersOf(file)), nil
	})
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) {
		return func() {}, nil
	}
	if err != nil {
		return nil, err
	}
	return w.hold(file, lease), nil
}

// lockExclusive stands aside for long leases, so that readers are not kept out for as long as those last.
// Each time, it raises the age at which a lease counts as long, or overlapping ones could starve it.
func (w *Warehouse) lockExclusive(ctx context.Context, file string) (unlock func(), err error) {
	turnstile, lease := newLocks(file, os.O_CREATE|os.O_RDWR)
	defer func() { _ = turnstile.Unlock() }()
	var long []holder
	limit, began := longLease, time.Now()
	err = w.await(ctx, w.wait*ownPatience, lockPoll, func() (string, error) {
		long = slices.DeleteFunc(long, holder.hasLeft)
		if len(long) > 0 {
			w.heldUp()
			return w.describe(long), turnstile.Unlock()
		}
		locked, err := passTurnstile(turnstile, lease.TryLock)
		if locked || err != nil {
			return "", err
		}
		holders := holdersOf(file)
		long = slices.DeleteFunc(slices.Clone(holders), func(h holder) bool { return time.Since(h.since) < limit })
		if len(long) > 0 {
			limit *= longLeaseGrowth
		}
		if time.Since(began) < readersFirst {
			return w.describe(holders), turnstile.Unlock()
		}
		return w.describe(holders), nil
	})
	if err != nil {
		return nil, err
	}
	_ = os.RemoveAll(file + holdersSuffix) // the notes of killed commands
	return w.hold(file, lease), nil
}

// passTurnstile keeps the turnstile if the lease lock is taken. So new readers queue
// behind a waiting writer, and a writer's next lease behind a waiting reader.
func passTurnstile(turnstile *flock.Flock, tryLease func() (bool, error)) (locked bool, err error) {
	locked, err = turnstile.TryLock()
	if !locked {
		return false, err
	}
	return tryLease()
}

func (w *Warehouse) hold(file string, lease *flock.Flock) (unlock func()) {
	removeNote := w.leaveNote(file)
	return func() {
		removeNote()
		_ = lease.Unlock()
	}
}

func newLocks(file string, flag int) (turnstile, lease *flock.Flock) {
	return newLock(file+".turnstile", flag), newLock(file+".lock", flag)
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
	var start time.Time
	told := false
	defer func() {
		if told {
			w.waitingFor("")
		}
	}()
	for {
		holder, err := try()
		if holder == "" || err != nil {
			return err
		}
		start = cmp.Or(start, time.Now())
		waited := time.Since(start)
		if !told && waited >= min(noticeAfter, limit/2) {
			w.notify(fmt.Sprintf("%s is open in %s; waiting up to %s for it to close", w.path, holder, limit))
			told = true
		}
		if told {
			w.waitingFor(holder)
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
