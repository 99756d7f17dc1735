package metric

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// mostConnections bounds those of one answer, as each must first be given the settings.
const mostConnections = 4

// Together runs parts that do not depend on each other, and starts them in their order. Planning a statement keeps
// only one core busy and is most of its cost, so on DuckDB they are spread over several connections.
// Each part has a copy of the query. What it copies to a temporary table is for it alone.
func (q *Query) Together(parts ...func(Query) error) error {
	waiting := make(chan int, len(parts))
	queries, errs := make([]Query, len(parts)), make([]error, len(parts))
	for i := range parts {
		queries[i] = *q
		queries[i].SpreadsScans = false // the connections are in use
		queries[i].tablesRead = maps.Clone(q.tablesRead)
		waiting <- i
	}
	close(waiting)
	work := func(s *Snapshot) {
		for i := range waiting {
			queries[i].Snapshot = s
			errs[i] = runPart(parts[i], queries[i])
		}
	}

	err := q.onConnections(min(len(parts), runtime.GOMAXPROCS(0), mostConnections), work)
	for _, one := range queries {
		maps.Copy(q.tablesRead, one.tablesRead)
	}
	return cmp.Or(cmp.Or(errs...), err)
}

// onConnections runs work on each of so many connections at once, or on ClickHouse on one.
func (s *Snapshot) onConnections(count int, work func(*Snapshot)) error {
	lease, isLocal := s.engine.(*warehouse.Lease)
	if !isLocal || count == 0 {
		work(s)
		return nil
	}
	if err := lease.ExpectConnections(s.ctx, count); err != nil {
		return err
	}
	var others sync.WaitGroup
	errs := make([]error, count-1)
	for i := range errs {
		other := *s
		other.hasRows = maps.Clone(s.hasRows)
		others.Go(func() {
			errs[i] = lease.Alongside(other.ctx, func(own *warehouse.Lease) error {
				other.engine = own
				work(&other)
				return nil
			})
		})
	}
	work(s)
	others.Wait()
	return cmp.Or(errs...)
}

// runPart turns a panic into an error, since on a goroutine of its own it would end a whole server.
func runPart(part func(Query) error, q Query) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault in hubtally, so please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return part(q)
}

// UseAllCores undoes what Together has left for its connections. It takes a few milliseconds, so it is for the start of another answer.
func (s *Snapshot) UseAllCores() error {
	if lease, isLocal := s.engine.(*warehouse.Lease); isLocal {
		return lease.ExpectConnections(s.ctx, 1)
	}
	return nil
}
