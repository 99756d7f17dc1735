package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

// IsOptional reports whether the signals and the overview leave the report out where it has no data.
func (r *Report) IsOptional() bool { return r.shownWith != nil }

// takeOptional takes an optional report's measures, or gives nil if its signals and headlines have no place in this run.
// It must take the run's filters, and have data in the range or the one before.
func (r *run) takeOptional(other *Report, measures []*metric.Measure) (*metric.Figures, error) {
	if r.filtersRefusedBy(other) != nil {
		return nil, nil
	}
	if !slices.Contains(measures, other.shownWith) {
		measures = append(measures, other.shownWith)
	}
	q := r.as(other).WithEarlier(2)
	f, err := q.Unnoted().Take(measures...)
	if err != nil {
		return nil, err
	}
	if f.Number(metric.Line{}, earlier, other.shownWith)+f.Number(metric.Line{}, latest, other.shownWith) == 0 {
		q.NoteShown(other.shownWith)
		return nil, nil
	}
	q.NoteShown(f.Measures...)
	return f, nil
}

// filtersRefusedBy names the run's filters that another report does not take.
func (r *run) filtersRefusedBy(other *Report) (flags []string) {
	for _, p := range metric.Parameters {
		lacksOutsiders := p.Name == "authors" && slices.Contains(r.Resolved(p.Name), metric.Outsiders) && !other.knowsOutsiders()
		if r.Resolved(p.Name) != nil && r.report.Takes(p) && (!other.Takes(p) || lacksOutsiders) {
			flags = append(flags, "--"+p.Name)
		}
	}
	return flags
}
