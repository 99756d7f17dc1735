package report

import (
	"math"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// fewestToCompare is the number of items below which a percentage is mostly chance: from 1 to 3 is no "+200%".
const fewestToCompare = 5

var comparisonColumns = []table.Column{
	{Name: "measure"}, {Name: "value", Unit: table.ByRow}, {Name: "previous", Unit: table.ByRow}, {Name: "change", Unit: table.Change},
	{Name: "unit"}, {Name: CompleteColumn}, {Name: "change_points", Unit: table.Points},
}

// IsSteady reports whether a value lies within 5% of the one before, which is noise.
func IsSteady(value, previous float64) bool { return 20*math.Abs(value-previous) <= math.Abs(previous) }

// comparisonTable sets each measure over the range beside its value over the range before.
func comparisonTable(r *run, measures ...*metric.Measure) (*table.Table, error) {
	r.EndToday()
	taken, itemsOf := slices.Clone(measures), map[*metric.Measure]*metric.Measure{}
	for _, m := range measures {
		itemsOf[m] = m.Items()
		if !slices.Contains(taken, itemsOf[m]) {
			taken = append(taken, itemsOf[m])
		}
	}
	f, err := r.WithEarlier(2).Take(taken...)
	if err != nil {
		return nil, err
	}
	r.blankUnknownFirsts(f)
	covered, historyOf := r.covered(), r.histories()
	isComplete := r.isComplete(r.Range, covered) && covered.Holds(f.Periods[earlier].Start, f.Periods[earlier].End)
	end := slices.MinFunc([]time.Time{r.Range.End, r.Present}, time.Time.Compare)
	result := &table.Table{Columns: append(lineColumns(r), comparisonColumns...)}
	for _, l := range f.Lines {
		// Days that are not stored would pass for a rise if they lie in the earlier range, and for a fall if in the later.
		areBothStored := historyOf(l).Spans(f.Periods[earlier].Start, end)
		for _, m := range measures {
			value, previous, unit := f.Value(l, latest, m), f.Value(l, earlier, m), m.Column().Unit
			var change, points any
			if areBothStored && hasEnoughItems(f, l, m, itemsOf[m]) {
				change, points = changes(value, previous, unit)
			}
			result.Rows = append(result.Rows, append(lineCells(r, l), m.Name, value, previous, change, string(unit), isComplete, points))
		}
	}
	return result, nil
}

// hasEnoughItems asks for them in the earlier range. A median or a share needs them in both, while a count may really fall to nothing.
func hasEnoughItems(f *metric.Figures, l metric.Line, m, items *metric.Measure) bool {
	isTotal := m.WhenEmpty() != nil
	return f.Number(l, earlier, items) >= fewestToCompare && (isTotal || f.Number(l, latest, items) >= fewestToCompare)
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
