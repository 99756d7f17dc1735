package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

// IsOptional reports whether the signals and the overview leave the report out where it has no data.
func (r *Report) IsOptional() bool { return r.shownWith != nil }

// shows reports whether another report's signals and headlines have a place in this run.
// An optional one must take the run's filters, and have data in the range or the one before.
func (r *run) shows(other *Report) (bool, error) {
	if !other.IsOptional() {
		return true, nil
	}
	if r.filtersRefusedBy(other) != nil {
		return false, nil
	}
	f, err := r.as(other).WithEarlier(2).Take(other.shownWith)
	if err != nil {
		return false, err
	}
	return f.Number(metric.Line{}, earlier, other.shownWith)+f.Number(metric.Line{}, latest, other.shownWith) > 0, nil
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
