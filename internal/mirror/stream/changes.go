package stream

import (
	"context"
	"slices"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Tally counts the items, cards, releases and commits that a sync added, changed and deleted.
type Tally struct{ New, Changed, Deleted int }

// Count adds one difference that was mended.
func (t *Tally) Count(what Problem) {
	switch what {
	case Missing:
		t.New++
	case Stale:
		t.Changed++
	case Extra:
		t.Deleted++
	}
}

// Plus gives the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.New + other.New, t.Changed + other.Changed, t.Deleted + other.Deleted}
}

// Step is work inside a commit's transaction that has to read what is stored.
type Step func(ctx context.Context, lease *warehouse.Lease, tally *Tally) error

// Changes is what one commit writes.
type Changes struct {
	warehouse.Batch
	Tally Tally
	// Before and After run on either side of the batch.
	Before, After []Step
	hooks         []Hook
}

// Hook is work that a stream does once in a commit, for all that it wrote there.
type Hook interface {
	// Steps gives what runs ahead of Changes.Before, and what runs straight after the batch.
	Steps() (before, after []Step)
}

// HookOf gives the commit's one hook of type *T, which it adds on first use.
func HookOf[T any, H interface {
	*T
	Hook
}](c *Changes) H {
	for _, hook := range c.hooks {
		if found, ok := hook.(H); ok {
			return found
		}
	}
	added := H(new(T))
	c.hooks = append(c.hooks, added)
	return added
}

// Apply makes the changes, and completes their tally.
func Apply(ctx context.Context, lease *warehouse.Lease, c *Changes) error {
	var first, later []Step
	for _, hook := range c.hooks {
		before, after := hook.Steps()
		first, later = append(first, before...), append(later, after...)
	}
	for _, step := range slices.Concat(first, c.Before, []Step{StepOf(&c.Batch)}, later, c.After) {
		if err := step(ctx, lease, &c.Tally); err != nil {
			return err
		}
	}
	return nil
}

// StepOf makes a step that applies a batch.
func StepOf(b *warehouse.Batch) Step {
	return func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error { return b.Apply(ctx, lease) }
}

// Scope names the rows of a table that belong to one key.
func Scope(table string, key ...string) *warehouse.Scope {
	return &warehouse.Scope{Table: table, Key: key}
}

// Put makes rows the only ones that a scope with one key column has for id.
func Put[T any](c *Changes, scope *warehouse.Scope, id string, rows ...T) {
	warehouse.Replace(&c.Batch, scope, []string{id}, rows...)
}

// Remove deletes the rows that a scope with one key column has for id.
func (c *Changes) Remove(scope *warehouse.Scope, id string) { Put[struct{}](c, scope, id) }

// MarkPending has the stored items whose ids a query gives fetched again, whatever their fingerprint.
func MarkPending(b *warehouse.Batch, ids string, args ...any) {
	b.Exec(`INSERT INTO pending_items SELECT id, repository_id, stream, number FROM `+Items+`
		WHERE id IN (`+ids+`) AND id NOT IN (SELECT item_id FROM pending_items)
		AND repository_id IN (SELECT id FROM repositories WHERE gone_at IS NULL)`, args...)
}

// Items is a subquery of all stored items.
const Items = `(SELECT id, repository_id, number, 'pulls' AS stream FROM pull_requests UNION ALL SELECT id, repository_id, number, 'issues' FROM issues)`
