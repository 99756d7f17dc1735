package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

// recent gathers what the headlines and the signals need of other reports, so that each report's measures are taken once.
type recent struct{ reports []*recentReport }

// recentReport is some of a report's measures, under its own defaults, over the run's range and those before.
type recentReport struct {
	report   *Report
	measures []*metric.Measure
	ranges   int
	// isPerRepository, for counts, also asks for each repository's.
	isPerRepository bool
	// whenShown, if set, reads what is of use only with the figures.
	whenShown part

	// figures is nil until they are taken, and where the report is left out.
	figures, perRepository *metric.Figures
}

func (all *recent) of(report *Report) *recentReport {
	if at := slices.IndexFunc(all.reports, func(one *recentReport) bool { return one.report == report }); at >= 0 {
		return all.reports[at]
	}
	return nil
}

// want asks for a measure over so many ranges, of which the run's is the last.
func (all *recent) want(report *Report, m *metric.Measure, ranges int) {
	one := all.of(report)
	if one == nil {
		one = &recentReport{report: report}
		all.reports = append(all.reports, one)
	}
	one.ranges = max(one.ranges, ranges)
	if !slices.Contains(one.measures, m) {
		one.measures = append(one.measures, m)
	}
}

// partsAround has a part for each report, and the others among them, the slowest first.
// The optional reports are slow where they have data, and the rest are quick.
func (all *recent) partsAround(others ...part) []part {
	parts := slices.Clone(others)
	for _, one := range all.reports {
		if one.report.IsOptional() {
			parts = slices.Insert(parts, 0, one.take)
		} else {
			parts = append(parts, one.take)
		}
	}
	return parts
}

func (one *recentReport) take(r *run) (err error) {
	measures := metric.WithItems(one.measures)
	switch {
	case one.report.IsOptional():
		one.figures, err = r.takeOptional(one.report, measures)
	case one.isPerRepository:
		err = one.takePerRepository(r.as(one.report), measures)
	default:
		one.figures, err = r.as(one.report).WithEarlier(one.ranges).Take(measures...)
	}
	if err != nil || one.figures == nil || one.whenShown == nil {
		return err
	}
	return one.whenShown(r)
}

func (one *recentReport) takePerRepository(r *run, measures []*metric.Measure) (err error) {
	r.Per = "repo"
	one.perRepository, err = r.WithEarlier(one.ranges).Take(measures...)
	if err == nil {
		one.figures = one.perRepository.Summed()
	}
	return err
}

// compared gives a report's figures over the earlier and the latest range, or nil if it is left out.
func (all *recent) compared(report *Report) *metric.Figures {
	if f := all.of(report).figures; f != nil {
		return f.LastPeriods(2)
	}
	return nil
}
