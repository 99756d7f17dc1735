package report

import (
	"math"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// The trends of a figure since the range before.
const (
	Better = "better"
	Worse  = "worse"
	Steady = "steady"
)

// noise is the share of a figure by which it may move and still be steady.
const noise = 0.05

// tinyChanges are steady however large a share they are: from 5 merges to 7, or from a wait of 2 minutes to 4.
var tinyChanges = map[table.Unit]float64{table.Count: 2, table.Share: 0.01, table.Hours: 5.0 / 60, table.Days: 5.0 / 60 / 24, table.MachineHours: 5.0 / 60}

// trendOf judges a change, of which up to tiny is always steady. A real change in a figure with no better direction has no trend.
func trendOf(value, previous, tiny float64, better metric.Direction) string {
	switch {
	case math.Abs(value-previous) <= max(tiny, noise*math.Abs(previous)):
		return Steady
	case better == metric.Neither:
		return ""
	case (value > previous) == (better == metric.Higher):
		return Better
	}
	return Worse
}

// trendOf judges a change in a measure. What bots do more or less of is neither good nor bad.
func (r *run) trendOf(m *metric.Measure, value, previous float64) string {
	if m.JudgedByRest {
		return trendOf(1-value, 1-previous, tinyChanges[table.Share], metric.Lower)
	}
	better := m.Better
	if isTotal(m) && slices.Contains(r.Get(metric.Find("authors")), "bots") {
		better = metric.Neither
	}
	return trendOf(value, previous, tinyChanges[m.Column().Unit], better)
}

// isTotal reports whether a measure adds its items up, unlike a median or a share.
func isTotal(m *metric.Measure) bool { return m.WhenEmpty() != nil }

// lacksItsEnd reports whether so much of the range lies after the present or the last sync that a total would seem to fall.
func (r *run) lacksItsEnd(syncedTo time.Time) bool {
	missing := max(r.Range.End.Sub(r.Present), r.Range.End.Sub(syncedTo))
	return missing.Hours() > noise*r.Range.End.Sub(r.Range.Start).Hours()
}

// orNull makes a null cell of the empty text.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
