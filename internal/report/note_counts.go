package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

// takeWithNoteCounts is takeForTable, and spares the report's noteCounts a scan of their own where it can.
// It cannot under --per, whose groups may overlap, nor on a working clock.
func (r *run) takeWithNoteCounts(measures []*metric.Measure) (*metric.Figures, error) {
	counts := r.report.noteCounts
	if counts == nil || r.Per != "" || r.WorkingHours {
		return r.takeForTable(&r.Query, measures...)
	}
	f, err := r.takeForTable(&r.Query, slices.Concat(measures, counts)...)
	if err != nil {
		return nil, err
	}
	r.withNoteCounts = f
	return f.Without(counts...), nil
}

// readNoteCounts gives each of the report's noteCounts over the whole range.
func (r *run) readNoteCounts() (_ map[*metric.Measure]int, err error) {
	f := r.withNoteCounts
	if f == nil {
		whole := r.as(r.report)
		whole.WorkingHours = false
		f, err = whole.Take(r.report.noteCounts...)
		if err != nil {
			return nil, err
		}
	}
	totals := map[*metric.Measure]int{}
	for _, m := range r.report.noteCounts {
		for period := range f.Periods {
			totals[m] += int(f.Number(metric.Line{}, period, m))
		}
	}
	return totals, nil
}
