package report

import (
	"math"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

const (
	// fewestToCompare is the number of items below which a percentage is mostly chance: from 1 to 3 is no "+200%".
	fewestToCompare = 5
	// fewestForP90 is the number below which a 90th percentile hangs on the one or two slowest items.
	fewestForP90 = 20
)

// The reasons why a figure has no trend.
const (
	notSynced        = "not all days are synced"
	earlierNotSynced = "the range before is not all synced"
	tooFew           = "too few to compare"
	endIsMissing     = "the last day is not whole"
	notSettled       = "newer items have had less time"
	firstsUnknown    = "too little history is synced"
)

var comparisonColumns = []table.Column{
	{Name: "measure"}, {Name: "value", Unit: table.ByRow}, {Name: "previous", Unit: table.ByRow}, {Name: "change", Unit: table.Change},
	{Name: "unit"}, {Name: CompleteColumn}, {Name: "change_points", Unit: table.Points}, {Name: "trend"}, {Name: "note", Detail: metric.Extra},
}

// Comparison is one measure over a range and over the range before.
type Comparison struct {
	Measure *metric.Measure
	// Each of these is a number or null.
	Value, Previous, Change, Points any
	// Items is how many items Value rests on.
	Items int
	// Trend is Better, Worse, Steady or empty. Note says why it is empty, unless that is for want of a better direction.
	Trend, Note string
	// AreBothStored is false if either figure lacks days that were never synced.
	AreBothStored bool
}

// compare sets each measure over the range beside its value over the range before.
func compare(r *run, measures ...*metric.Measure) (Section, error) {
	r.EndToday()
	f, err := r.takeForTable(r.WithEarlier(2), metric.WithItems(measures)...)
	if err != nil {
		return Section{}, err
	}
	return comparisonOf(r, f, measures...), nil
}

// comparisonOf compares figures that were taken with their items over the two ranges.
func comparisonOf(r *run, f *metric.Figures, measures ...*metric.Measure) Section {
	covered, historyOf := r.covered(), r.histories(r.scope())
	isComplete := r.isComplete(r.Range, covered) && covered.Holds(f.Periods[earlier].Start, f.Periods[earlier].End)
	section := Section{Table: &table.Table{Columns: append(lineColumns(r), comparisonColumns...)}, Earlier: f.Periods[earlier]}
	for _, l := range f.Lines {
		history := historyOf(l)
		for _, m := range measures {
			c := Comparison{Measure: m, Value: f.Value(l, latest, m), Previous: f.Value(l, earlier, m), Items: int(f.Items(l, latest, m))}
			c.judge(r, history, int(f.Items(l, earlier, m)))
			section.Comparisons = append(section.Comparisons, c)
			section.Table.Rows = append(section.Table.Rows, append(lineCells(r, l),
				m.Name, c.Value, c.Previous, c.Change, string(m.Column().Unit), isComplete, c.Points, orNull(c.Trend), orNull(c.Note)))
		}
	}
	return section
}

// judge fills in the change and the trend as far as they mean something, and else the reason.
func (c *Comparison) judge(r *run, history health.History, earlierItems int) {
	m, end := c.Measure, slices.MinFunc([]time.Time{r.Range.End, r.Present}, time.Time.Compare)
	// A median or a share needs items in both ranges, while a count may really fall to nothing.
	items := earlierItems
	if !isTotal(m) {
		items = min(items, c.Items)
	}
	// Days that are not stored would pass for a rise if they lie in the earlier range, and for a fall if in the later.
	c.AreBothStored = history.Spans(r.Earlier().Start, end)
	switch {
	case !history.Spans(r.Range.Start, end):
		c.Note = notSynced
	case !c.AreBothStored:
		c.Note = earlierNotSynced
	case m == returnedShare && c.Value == nil && !r.hasHadTimeToReturn(r.Range):
		c.Note = notSettled
	case m.RestsOnFirsts() && isTotal(m) && c.Previous == nil:
		c.Note = firstsUnknown
	case items < fewestToCompare:
		c.Note = tooFew
	}
	if c.Note != "" {
		return
	}
	c.Change, c.Points = changes(c.Value, c.Previous, m.Column().Unit)
	switch {
	case int64(items) < r.Project.Signals.MinItems, m.Aggregate == metric.P90 && items < fewestForP90:
		c.Note = tooFew
	case m.SettlesLate:
		c.Note = notSettled
	case isTotal(m) && m.Aggregate != metric.Running && r.lacksItsEnd(history.End):
		c.Note = endIsMissing
	default:
		value, _ := metric.Number(c.Value)
		previous, _ := metric.Number(c.Previous)
		c.Trend = r.trendOf(m, value, previous)
	}
}

// compareTotals compares the measures that the request names, in its order, for everyone together.
func compareTotals(r *run) (Section, error) {
	r.EndToday()
	whole := r.as(r.report)
	whole.Subject = ""
	var measures []*metric.Measure
	for _, name := range r.request.Measures {
		m := r.report.Measure(name)
		if r.Subject != "" && !r.KeepsNobody {
			m = m.OfEveryone()
		}
		measures = append(measures, m)
	}
	return compare(whole, measures...)
}

// changes gives the difference as a share of the earlier value and, between shares, in percentage points. Either may be null.
func changes(value, previous any, unit table.Unit) (change, points any) {
	now, hasNow := metric.Number(value)
	before, hasBefore := metric.Number(previous)
	if !hasNow || !hasBefore {
		return nil, nil
	}
	if before != 0 {
		change = (now - before) / math.Abs(before)
	}
	if unit == table.Share {
		points = 100*now - 100*before
	}
	return change, points
}
