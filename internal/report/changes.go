package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// HasMoved reports whether there is a change to show, and so to explain.
func (c Comparison) HasMoved() bool {
	value, _ := metric.Number(c.Value)
	previous, _ := metric.Number(c.Previous)
	return (c.Change != nil || c.Points != nil) && value != previous && c.Trend != Steady
}

// Moved gives the measure whose change is the trend in the signal's row. It is nil if there is no such change or measure.
func (s Signal) Moved(row table.Record) *metric.Measure {
	switch trend := row.Text("trend"); {
	case trend != Better && trend != Worse:
		return nil
	case s.Report == throughput:
		return pullsMerged
	}
	return s.measure
}

// explainCommands spells the command that explains each changed headline and signal, once.
func (r *run) explainCommands(sections []Section) (commands []string) {
	options := r.request.Options
	options.From, options.To = r.FromAndTo()
	add := func(report *Report, m *metric.Measure) {
		if !CanExplain(m) {
			return
		}
		options.Explain = m.Name
		command := commandOf(report, options) + r.request.CommandFlags
		if !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	for _, c := range sections[0].Comparisons {
		if h := HeadlineOf(c); c.HasMoved() {
			add(h.Report, h.Measure)
		}
	}
	if r.report != overview {
		return commands
	}
	for _, row := range (&Result{Sections: sections}).Section("signals").Table.Records() {
		for _, s := range Signals(r.Project.Signals) {
			if s.Name == row.Text("signal") {
				add(s.Report, s.Moved(row))
			}
		}
	}
	return commands
}
