package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
)

// syncedSpans gives what syncs have covered of the report's streams, by the name of each selected repository. The empty name has them all.
func (r *run) syncedSpans() map[string][]health.Span {
	spans, streams := map[string][]health.Span{}, r.streams()
	for _, repository := range r.scope().Repositories {
		for _, stream := range streams {
			if covered, isCovered := repository.Covered[stream]; isCovered {
				spans[repository.Name] = append(spans[repository.Name], covered.Span)
				spans[""] = append(spans[""], covered.Span)
			}
		}
	}
	return spans
}

// isNotSynced reports whether the report rests on an optional stream that no selected repository has finished.
func (r *run) isNotSynced() bool { return r.report.whenNotSynced != "" && len(r.syncedSpans()) == 0 }

// blankUnsynced makes the figures null in an empty period that no sync has reached, where a zero would say that nothing happened.
func (r *run) blankUnsynced(f *metric.Figures) {
	if r.report.whenNotSynced == "" {
		return
	}
	byRepository := r.syncedSpans()
	for _, l := range f.Lines {
		spans := byRepository[""]
		if r.IsPer("repo") {
			spans = byRepository[r.GroupIn(l, "repo")]
		}
		for i, period := range f.Periods {
			touches := func(s health.Span) bool { return s.From.Before(period.End) && s.To.After(period.Start) }
			if !slices.ContainsFunc(spans, touches) && !slices.ContainsFunc(f.Cells[l][i], isAboveZero) {
				clear(f.Cells[l][i])
			}
		}
	}
}

func isAboveZero(cell any) bool {
	value, _ := metric.Number(cell)
	return value > 0
}

// finishPeriods gives a table of periods its report's own order and note. One that has no figure for want of a sync loses its rows.
func (r *run) finishPeriods(section *Section) {
	firstFigure := section.Table.Index(CompleteColumn) + 1
	hasFigure := func(row []any) bool { return slices.ContainsFunc(row[firstFigure:], isAboveZero) }
	switch {
	case r.isNotSynced() && !slices.ContainsFunc(section.Table.Rows, hasFigure):
		section.Table.Rows, section.Note = [][]any{}, "Not synced."
	case r.report.arrange != nil:
		r.report.arrange(r, section)
	}
}
