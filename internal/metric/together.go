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

	var others sync.WaitGroup
	var connectionErrs [mostConnections]error
	if lease, isLocal := q.engine.(*warehouse.Lease); isLocal {
		for i := range min(len(parts), runtime.GOMAXPROCS(0), mostConnections) - 1 {
			other := *q.Snapshot
			other.hasRows = maps.Clone(q.hasRows)
			others.Go(func() {
				connectionErrs[i] = lease.Alongside(other.ctx, func(own *warehouse.Lease) error {
					other.engine = own
					work(&other)
					return nil
				})
			})
		}
	}
	work(q.Snapshot)
	others.Wait()
	for _, one := range queries {
		maps.Copy(q.tablesRead, one.tablesRead)
	}
	return cmp.Or(cmp.Or(errs...), cmp.Or(connectionErrs[:]...))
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
