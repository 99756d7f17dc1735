package report

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// secondLease runs a function on another connection to the same snapshot.
type secondLease func(context.Context, func(*warehouse.Lease) error) error

// inParallel does work for each session, on two connections where it can, since most of a small query's time is
// planning on one core. The sessions must be on one connection. The error is that of the earliest one to fail.
func inParallel(sessions []*session, work func(i int, s *session) error) error {
	switch len(sessions) {
	case 0:
		return nil
	case 1:
		return work(0, sessions[0])
	}
	first, errs := sessions[0], make([]error, len(sessions))
	var next atomic.Int64
	takeTurns := func(engine Engine, known *directory) {
		for i := int(next.Add(1) - 1); i < len(sessions); i = int(next.Add(1) - 1) {
			moved := *sessions[i]
			moved.engine, moved.directory, moved.second = engine, known, nil
			if errs[i] = work(i, &moved); errs[i] != nil {
				next.Store(int64(len(sessions)))
			}
		}
	}
	var helper sync.WaitGroup
	var helperErr error
	if first.second != nil {
		known := *first.directory
		known.kept = map[string]bool{}
		helper.Go(func() {
			helperErr = first.second(first.ctx, func(lease *warehouse.Lease) error {
				takeTurns(lease, &known)
				return nil
			})
		})
	}
	takeTurns(first.engine, first.directory)
	helper.Wait()
	return cmp.Or(cmp.Or(errs...), helperErr)
}

// together does the parts of a list, which must not depend on each other. Put the slowest first.
func (s *session) together(parts ...func(*session) error) error {
	return inParallel(slices.Repeat([]*session{s}, len(parts)), func(i int, s *session) error { return parts[i](s) })
}

// question is one of the sets of figures that a list is made from.
type question struct {
	*session
	measures []*Measure
}

func takeEach(questions ...question) ([]*figures, error) {
	taken, sessions := make([]*figures, len(questions)), make([]*session, len(questions))
	for i, q := range questions {
		sessions[i] = q.session
	}
	return taken, inParallel(sessions, func(i int, s *session) (err error) {
		taken[i], err = s.figures(questions[i].measures)
		return err
	})
}
