package warehouse

import (
	"context"
	"errors"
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
