package report

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// histories gives a function that tells how far back the data behind a line goes.
func (r *run) histories(scope health.Scope) func(metric.Line) health.History {
	if !r.IsPer("repo") {
		whole := r.health.History(scope)
		return func(metric.Line) health.History { return whole }
	}
	namesakes := map[string][]*health.Repository{}
	for _, repository := range scope.Repositories {
		namesakes[repository.Name] = append(namesakes[repository.Name], repository)
	}
	return func(l metric.Line) health.History {
		return r.health.History(health.Scope{Repositories: namesakes[r.GroupIn(l, "repo")], Streams: scope.Streams})
	}
}

// scopeOf is the data that one measure depends on.
func (r *run) scopeOf(m *metric.Measure) health.Scope {
	scope := r.scope()
	scope.Streams = m.Model().Streams
	return scope
}

// firstsKnownFrom gives the moment from which a first in the stored history can be taken for a real one, and why none before can.
// Where the history is cut, everyone looks new at its start; after a year, those who come regularly have been seen.
func firstsKnownFrom(history health.History, m *metric.Measure) (from time.Time, why string) {
	what := m.Name
	if m.Model() == metric.Newcomers {
		what = "who is a newcomer"
	}
	switch {
	case history.IsUnread:
		never := time.Date(metric.LastYear+2, time.January, 1, 0, 0, 0, 0, time.UTC)
		return never, what + " is unknown until a sync has read the history to its end"
	case history.Start.IsZero():
		return time.Time{}, ""
	}
	from = history.Start.AddDate(1, 0, 0)
	return from, fmt.Sprintf("%s is unknown before %s, a year into the stored history: sync with an earlier --since", what, from.Format(time.DateOnly))
}

// blankUnknownFirsts makes a count of firsts null in the periods where too little history lies before it.
func (r *run) blankUnknownFirsts(f *metric.Figures) {
	for at, m := range f.Measures {
		if !m.RestsOnFirsts() {
			continue
		}
		historyOf := r.histories(r.scopeOf(m))
		for _, l := range f.Lines {
			knownFrom, why := firstsKnownFrom(historyOf(l), m)
			for i, period := range f.Periods {
				if period.Start.Before(knownFrom) {
					f.Cells[l][i][at], r.whyUnknown = nil, why
				}
			}
		}
	}
}

// listKnown lists a measure's rows, without the firsts that may only look like ones.
func (r *run) listKnown(m *metric.Measure) (*table.Table, int, error) {
	known := r.Query
	if m.RestsOnFirsts() {
		if from, why := firstsKnownFrom(r.health.History(r.scopeOf(m)), m); from.After(known.Range.Start) {
			known.Range.Start, r.whyUnknown = from, why
		}
	}
	return known.List(m)
}
