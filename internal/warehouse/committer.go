package warehouse

import (
	"cmp"
	"context"
	"sync"
	"time"
)

const commitEvery = 2 * time.Second

// UnsavedError is why a commit failed. What was gathered since the one before it is lost.
type UnsavedError struct{ error }

func (e UnsavedError) Unwrap() error { return e.error }

// Committer gathers a collector's changes in a C, and writes them in one short lease every two seconds.
// Once a commit has failed none follows, or a record of progress could land without its rows.
type Committer[C any] struct {
	Warehouse *Warehouse
	// Apply writes the changes inside the commit's transaction.
	Apply func(ctx context.Context, lease *Lease, changes *C) error
	// Committed, if set, is told of changes that are on disk.
	Committed func(changes *C)

	committing  sync.Mutex // keeps commits in order, and guards the two fields below it
	failure     error
	committedAt time.Time

	mu      sync.Mutex
	waiting *C
}

// Add calls add with the waiting changes. What one call adds is committed together.
func (c *Committer[C]) Add(add func(*C)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == nil {
		c.waiting = new(C)
	}
	add(c.waiting)
}

// Finishing gives a context and a warehouse for work that is to be done even after ctx is cancelled.
// It is then given up only if another keeps the file for more than a moment.
func (w *Warehouse) Finishing(ctx context.Context) (context.Context, *Warehouse) {
	view := *w
	view.interrupted = ctx.Done()
	return context.WithoutCancel(ctx), &view
}

// Commit writes what is waiting, even after an interrupt, unless another keeps the file. It fails with an UnsavedError.
func (c *Committer[C]) Commit(ctx context.Context) error { return c.commit(ctx, func() {}) }

// CommitUnlessHeldUp is Commit for changes that can wait. While others use the file, it leaves them to the next commit.
// It returns early if the file has yet to be created, or a long lease gets in the way after all.
// The commit then goes on by itself: the next one comes after it, and reports its failure.
func (c *Committer[C]) CommitUnlessHeldUp(ctx context.Context) error {
	if c.Warehouse.isInUse() {
		return nil
	}
	heldUp, done := make(chan struct{}), make(chan error, 1)
	go func() { done <- c.commit(ctx, sync.OnceFunc(func() { close(heldUp) })) }()
	select {
	case err := <-done:
		return err
	case <-heldUp:
		return nil
	}
}

func (c *Committer[C]) commit(ctx context.Context, heldUp func()) error {
	c.committing.Lock()
	defer c.committing.Unlock()
	c.mu.Lock()
	next := c.waiting
	c.waiting = nil
	c.mu.Unlock()
	if next == nil || c.failure != nil {
		return c.failure
	}
	ctx, w := c.Warehouse.Finishing(ctx)
	w.writesLittle, w.heldUp = true, heldUp
	if err := w.Write(ctx, func(lease *Lease) error { return c.Apply(ctx, lease, next) }); err != nil {
		c.failure = UnsavedError{err}
	}
	c.committedAt = time.Now()
	if c.failure == nil && c.Committed != nil {
		c.Committed(next)
	}
	return c.failure
}

// CommitIfDue takes the timer's place for a collector whose changes may be committed only at certain points.
func (c *Committer[C]) CommitIfDue(ctx context.Context) error {
	c.committing.Lock()
	c.committedAt = cmp.Or(c.committedAt, time.Now())
	isDue := time.Since(c.committedAt) >= commitEvery
	c.committing.Unlock()
	if !isDue {
		return nil
	}
	return c.Commit(ctx)
}

// CommitRegularly commits on a timer until stop is called, so that changes land even while the
// collector waits for GitHub. A commit that fails is passed to abort.
func (c *Committer[C]) CommitRegularly(ctx context.Context, abort func(error)) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(commitEvery)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if err := c.Commit(ctx); err != nil {
					abort(err)
					return
				}
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}
