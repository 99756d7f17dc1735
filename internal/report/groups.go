package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
)

// takeForTable takes measures for a table that shows every line, without the figures that the data cannot support.
func (r *run) takeForTable(q *metric.Query, measures ...*metric.Measure) (*metric.Figures, error) {
	f, err := q.Take(measures...)
	if err != nil {
		return nil, err
	}
	if err := f.Include(r.quietRepositories(f, q.Range)...); err != nil {
		return nil, err
	}
	r.blankUnknown(f)
	return f, nil
}

// quietRepositories gives a line for each selected repository that has none, and of which a sync has shown that nothing happened.
func (r *run) quietRepositories(f *metric.Figures, days metric.Range) (lines []metric.Line) {
	if !r.IsPer("repo") || r.Subject != "" {
		return nil
	}
	isLeftOut := map[string]bool{}
	for _, l := range f.Lines {
		isLeftOut[r.GroupIn(l, "repo")] = true
	}
	for _, source := range r.sources {
		if source.isMissing() {
			isLeftOut[source.repository] = true
		}
	}
	scope := r.scope()
	historyOf := r.histories(scope)
	for _, repository := range scope.Repositories {
		l := metric.Line{Group: repository.Name}
		if r.Groupings()[0] != "repo" {
			l = metric.Line{Subgroup: repository.Name}
		}
		if !isLeftOut[repository.Name] && isReadDuring(repository, scope.Streams, days) && !historyOf(l).IsUnread {
			lines = append(lines, l)
		}
	}
	return lines
}

// isReadDuring reports whether the repository existed on some of the days, and a sync has covered one of the streams for some.
func isReadDuring(repository *health.Repository, streams []string, days metric.Range) bool {
	existed := repository.CreatedAt.Before(days.End) && (repository.GoneAt.IsZero() || repository.GoneAt.After(days.Start))
	return existed && slices.ContainsFunc(streams, func(stream string) bool {
		covered := repository.Covered[stream]
		return covered.From.Before(days.End) && covered.To.After(days.Start)
	})
}
