package warehouse

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Alongside runs fn on another connection, under the same settings, and may be called from any goroutine.
// Both see the same data, since nothing is committed while a read lease is held: a writer in this process
// waits for the readers that joined it. Alongside must return before l's own function does.
func (l *Lease) Alongside(ctx context.Context, fn func(*Lease) error) error {
	if l.under == nil {
		return errors.New("only a reader under settings can take another connection")
	}
	return l.db.snapshot(ctx, l.under.shadowed(ctx, func(other *Lease) error {
		other.rollouts = l.rollouts
		return fn(other)
	}))
}

// ExpectConnections tells DuckDB how many of the reader's connections will run at once. Each works on its own thread,
// and spins while it waits for one of DuckDB's, so those must keep to the cores that are left.
// It does nothing while others use the database, since a change of threads waits for their statements.
func (l *Lease) ExpectConnections(ctx context.Context, connections int) error {
	if l.db.readers == nil {
		return nil
	}
	return l.db.readers.ifAlone(func() error {
		if connections-1 == l.db.lentCores {
			return nil // a change takes milliseconds
		}
		l.db.lentCores = connections - 1
		return l.db.useThreads(ctx, runtime.GOMAXPROCS(0)-l.db.lentCores)
	})
}

// ReadingFirst returns the same warehouse, whose reads begin with a function that needs no settings.
// Applying those keeps only one core busy, so it is done meanwhile, on another connection.
func (w *Warehouse) ReadingFirst(first func(*Lease) error) *Warehouse {
	view := *w
	view.first = first
	return &view
}

func (w *Warehouse) prepared(ctx context.Context, fn func(*Lease) error) func(*Lease) error {
	if w.first == nil {
		return w.shadowed(ctx, fn)
	}
	return func(l *Lease) error {
		var shadowing errgroup.Group
		shadowing.Go(func() error { return w.shadowed(ctx, func(*Lease) error { return nil })(l) })
		if err := cmp.Or(l.db.snapshot(ctx, w.first), shadowing.Wait()); err != nil {
			return err
		}
		return fn(l)
	}
}
