package mirror

import (
	"context"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	commitEvery = 2 * time.Second
	// maxWaitingRows bounds memory while a commit is held up.
	maxWaitingRows = 100_000
)

// Tally counts the items, cards, releases and commits that a sync added, changed and deleted.
type Tally struct{ New, Changed, Deleted int }

func (t *Tally) add(what Problem) {
	switch what {
	case Missing:
		t.New++
	case Stale:
		t.Changed++
	case Extra:
		t.Deleted++
	}
}

// step is work inside a commit's transaction that has to read what is stored.
type step func(ctx context.Context, lease *warehouse.Lease, tally *Tally) error

// changes is what one commit writes.
type changes struct {
	warehouse.Batch
	items         itemChanges
	tally         Tally // of what needs no comparison at the commit
	hasCommits    bool
	before, after []step
}

// store gathers changes and commits them on a timer, so that they land even while the
// collector waits for GitHub. What one call to write adds is committed together.
type store struct {
	warehouse *warehouse.Warehouse
	tracker   *progress.Tracker
	readOnly  bool // changes are dropped

	committing sync.Mutex // keeps commits in order, and guards the fields below it
	failure    error
	tally      Tally

	mu      sync.Mutex
	waiting *changes
}

func (s *store) write(ctx context.Context, add func(*changes)) {
	if s.readOnly {
		return
	}
	s.mu.Lock()
	if s.waiting == nil {
		s.waiting = &changes{}
	}
	add(s.waiting)
	isFull := s.waiting.Len() >= maxWaitingRows
	s.mu.Unlock()
	if isFull {
		_ = s.commit(ctx) // a failure is kept, and ends the run at the timer's next commit
	}
}

// commitRegularly runs until stop is called. A commit that fails is passed to abort.
func (s *store) commitRegularly(ctx context.Context, abort func(error)) (stop func()) {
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
				if err := s.commit(ctx); err != nil {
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

// commit writes what is waiting, even after an interrupt. Once one has failed none may follow,
// or a stream's coverage could land without its items.
func (s *store) commit(ctx context.Context) error {
	s.committing.Lock()
	defer s.committing.Unlock()
	s.mu.Lock()
	next := s.waiting
	s.waiting = nil
	s.mu.Unlock()
	if next == nil || s.failure != nil {
		return s.failure
	}
	tally := next.tally
	ctx = context.WithoutCancel(ctx)
	s.failure = s.warehouse.Write(ctx, func(lease *warehouse.Lease) error { return next.apply(ctx, lease, &tally) })
	if s.failure == nil {
		s.tally = Tally{s.tally.New + tally.New, s.tally.Changed + tally.Changed, s.tally.Deleted + tally.Deleted}
		s.tracker.Count("new", tally.New)
		s.tracker.Count("changed", tally.Changed)
		s.tracker.Count("deleted", tally.Deleted)
	}
	return s.failure
}

func (c *changes) apply(ctx context.Context, lease *warehouse.Lease, tally *Tally) error {
	steps := append([]step{c.items.count, c.items.saveWithheld}, c.before...)
	write := func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error { return c.Apply(ctx, lease) }
	if c.hasCommits {
		steps = append(steps, countCommits(-1), write, countCommits(+1))
	} else {
		steps = append(steps, write)
	}
	steps = append(append(steps, c.items.restoreWithheld, c.items.deleteGone, c.items.markStale, c.items.refreshModels), c.after...)
	for _, step := range steps {
		if err := step(ctx, lease, tally); err != nil {
			return err
		}
	}
	return nil
}

// scope names the rows of a table that belong to one key.
func scope(table string, key ...string) *warehouse.Scope {
	return &warehouse.Scope{Table: table, Key: key}
}

// remove deletes the rows of a scope and key.
func (c *changes) remove(scope *warehouse.Scope, key ...string) {
	warehouse.Replace[struct{}](&c.Batch, scope, key)
}
