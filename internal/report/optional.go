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
	if isShown, isKnown := r.shown[other]; isKnown {
		return isShown, nil
	}
	if r.filtersRefusedBy(other) != nil {
		return false, nil
	}
	f, err := r.as(other).WithEarlier(2).Take(other.shownWith)
	if err != nil {
		return false, err
	}
	r.shown[other] = f.Number(metric.Line{}, earlier, other.shownWith)+f.Number(metric.Line{}, latest, other.shownWith) > 0
	return r.shown[other], nil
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

// readOptionalSignals reads the measure of each signal whose report is optional and shown. The others get no reading, and so no row.
func readOptionalSignals(r *run, into readings) error {
	byReport := map[*Report][]Signal{}
	for _, s := range Signals(r.Project.Signals) {
		if s.Report.IsOptional() {
			byReport[s.Report] = append(byReport[s.Report], s)
		}
	}
	for report, own := range byReport {
		isShown, err := r.shows(report)
		if err == nil && isShown {
			err = readMeasures(r.as(report), own, into)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readMeasures(r *run, signals []Signal, into readings) error {
	var measures []*metric.Measure
	items := make([]*metric.Measure, len(signals))
	for i, s := range signals {
		items[i] = s.measure.Items()
		for _, m := range []*metric.Measure{s.measure, items[i]} {
			if !slices.Contains(measures, m) {
				measures = append(measures, m)
			}
		}
	}
	f, err := r.WithEarlier(2).Take(measures...)
	if err != nil {
		return err
	}
	for period := range f.Periods {
		for i, s := range signals {
			into[period][s.Name] = reading{value: f.Value(metric.Line{}, period, s.measure), items: f.Number(metric.Line{}, period, items[i])}
		}
	}
	for _, s := range signals {
		if s.doubt == nil {
			continue
		}
		into[latest][s.Name], err = s.doubt(r, into[latest][s.Name])
		if err != nil {
			return err
		}
	}
	return nil
}
