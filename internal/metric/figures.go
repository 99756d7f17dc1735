package metric

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// MaxRows bounds a report's table.
const MaxRows = 1_000_000

// Line is whose figures a row holds: a group under --per, another under a second --per, and a person under a Subject.
// A part is empty if it does not apply, or is the null group.
type Line struct{ Group, Subgroup, Subject string }

// Figures are measures taken for each line and period, with the empty periods filled in.
type Figures struct {
	// Measures are those asked for, followed by any that their ratios need.
	Measures []*Measure
	Periods  []Range
	// Lines are in the order of their groups, with the null group last. Within a group, the person with the most of the first measure leads.
	Lines []Line
	// Cells are by line, then by period, then by measure.
	Cells map[Line][][]any

	// isComparison is true if only the last period weighs in the order of people.
	isComparison bool
}

func (q *Query) Take(measures ...*Measure) (*Figures, error) {
	f := &Figures{Measures: slices.Clone(measures), Periods: q.parts, Cells: map[Line][][]any{}, isComparison: q.parts != nil}
	if q.parts == nil {
		f.Periods, _ = q.Range.Periods(q.Period) // NewQuery has checked them
	}
	for _, m := range measures {
		for _, needed := range []*Measure{m.Part, m.Whole} {
			if needed != nil && !slices.Contains(f.Measures, needed) {
				f.Measures = append(f.Measures, needed)
			}
		}
	}
	q.NoteShown(f.Measures...)
	if q.Per == "" && q.Subject == "" {
		f.addLine(Line{})
	}
	if err := q.onEachClock(f.runScans); err != nil {
		return nil, err
	}
	f.deriveSumsAndRatios()
	f.sortLines()
	return f, nil
}

// Include adds lines that have no rows.
func (f *Figures) Include(lines ...Line) error {
	for _, l := range lines {
		if err := f.ensureLine(l); err != nil {
			return err
		}
	}
	if len(lines) > 0 {
		f.sortLines()
	}
	return nil
}

func (f *Figures) runScans(q *Query) error {
	scans := q.joinScans(scansOf(f.Measures))
	rows, err := q.selectScans(scans)
	if err != nil {
		return err
	}
	for i, s := range scans {
		switch s.kind {
		case Spanned:
			err = f.fillSpans(q, s.measures[0], rows[i])
		case FewestForHalf:
			err = f.fillFewestForHalf(s, rows[i])
		default:
			if q.Subject != "" && q.dropsNobody() {
				rows[i] = slices.DeleteFunc(rows[i], func(row []any) bool { return Text(row[3]) == "" })
			}
			err = f.fill(s, rows[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// selectScans gives each scan's rows.
func (q *Query) selectScans(scans []*scan) (_ [][][]any, err error) {
	rows := make([][][]any, len(scans))
	if q.SpreadsScans && !q.WorkingHours { // only this connection has the working clock
		var parts []func(Query) error
		for i, s := range scans {
			parts = append(parts, func(own Query) (err error) {
				rows[i], err = own.selectScan(s, map[*Model]string{})
				return err
			})
		}
		return rows, q.Together(parts...)
	}
	copies := map[*Model]string{}
	for i, s := range scans {
		rows[i], err = q.selectScan(s, copies)
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// selectScan reads a costly model from its table in copies, and adds that if it is the first to.
func (q *Query) selectScan(s *scan, copies map[*Model]string) ([][]any, error) {
	switch s.kind {
	case Spanned:
		return q.Select(q.spansSQL(s.measures[0]))
	case FewestForHalf:
		return q.Select(q.overCheapestLayer(s.Model, func(q *Query) string { return q.fewestForHalfSQL(s) }))
	}
	if !s.Model.isCostly || q.SQL != duckDB {
		return q.selectUnlessEmpty(s.Model, q.overCheapestLayer(s.Model, func(q *Query) string { return q.scanSQL(s, q.relation(s.Model)) }))
	}
	if copies[s.Model] == "" {
		name, err := q.Copy("SELECT * EXCLUDE (title, url) FROM " + q.relation(s.Model) + " WHERE " + q.Where(s.Model))
		if err != nil {
			return nil, err
		}
		copies[s.Model] = name
	}
	return q.Select(q.scanSQL(s, copies[s.Model]))
}

// dropsNobody also holds under --totals, so that these add up the people's rows.
func (q *Query) dropsNobody() bool { return (q.Subject != "" || q.Totals) && !q.KeepsNobody }

func (f *Figures) addLine(l Line) {
	var empty []any
	for _, m := range f.Measures {
		empty = append(empty, m.WhenEmpty())
	}
	for range f.Periods {
		f.Cells[l] = append(f.Cells[l], slices.Clone(empty))
	}
}

func (f *Figures) ensureLine(l Line) error {
	if f.Cells[l] != nil {
		return nil
	}
	if (len(f.Cells)+1)*len(f.Periods) > MaxRows {
		return usage.Field{Name: "by"}.Errorf("the report would have more than %d rows: filter it, or choose longer periods with --by", MaxRows)
	}
	f.addLine(l)
	return nil
}

// added adds a cell to a total, which keeps its type. Null adds nothing.
func added(total, cell any) any {
	if sum, isFraction := total.(float64); isFraction {
		amount, _ := Number(cell)
		return sum + amount
	}
	count, _ := cell.(int64)
	return total.(int64) + count
}

// fill puts a scan's rows in their cells. What came before the range is added to the first period.
func (f *Figures) fill(s *scan, rows [][]any) error {
	periodAt := map[int64]int{}
	for i, period := range f.Periods {
		periodAt[DayNumber(period.Start)] = i
	}
	for _, row := range rows {
		day, _ := row[0].(int64)
		l, values := Line{Text(row[1]), Text(row[2]), Text(row[3])}, row[4:]
		if day == beforeRange && values[0] == int64(0) {
			continue // nothing is carried in, so it needs no line
		}
		if err := f.ensureLine(l); err != nil {
			return err
		}
		for i, m := range s.measures {
			cell := &f.Cells[l][periodAt[day]][slices.Index(f.Measures, m)]
			if m.WhenEmpty() == nil {
				*cell = values[i]
			} else {
				*cell = added(*cell, values[i])
			}
		}
	}
	return nil
}

func (f *Figures) deriveSumsAndRatios() {
	for l, byPeriod := range f.Cells {
		for period, cells := range byPeriod {
			for at, m := range f.Measures {
				switch {
				case m.Aggregate == Running && period > 0:
					cells[at] = cells[at].(int64) + byPeriod[period-1][at].(int64)
				case m.Aggregate == Ratio && f.Number(l, period, m.Whole) > 0:
					cells[at] = f.Number(l, period, m.Part) / f.Number(l, period, m.Whole)
				}
			}
		}
	}
}

func (f *Figures) sortLines() {
	type ranked struct {
		Line
		group, subgroup int
		weight          float64
	}
	ranks := groupRanks(maps.Keys(f.Cells))
	lines := make([]ranked, 0, len(f.Cells))
	for l, byPeriod := range f.Cells {
		if f.isComparison {
			byPeriod = byPeriod[len(byPeriod)-1:]
		}
		one := ranked{Line: l, group: ranks[l.Group], subgroup: ranks[l.Subgroup]}
		for _, cells := range byPeriod {
			amount, _ := Number(cells[0])
			one.weight += amount
		}
		lines = append(lines, one)
	}
	slices.SortFunc(lines, func(a, b ranked) int {
		return cmp.Or(a.group-b.group, a.subgroup-b.subgroup, cmp.Compare(b.weight, a.weight), strings.Compare(a.Subject, b.Subject))
	})
	f.Lines = nil
	for _, one := range lines {
		f.Lines = append(f.Lines, one.Line)
	}
}

// Value gives one cell of one of the Lines.
func (f *Figures) Value(l Line, period int, m *Measure) any {
	return f.Cells[l][period][slices.Index(f.Measures, m)]
}

// Number is Value with 0 for null.
func (f *Figures) Number(l Line, period int, m *Measure) float64 {
	value, _ := Number(f.Value(l, period, m))
	return value
}

// Items gives how many items a cell rests on. The measures must have been taken WithItems.
func (f *Figures) Items(l Line, period int, m *Measure) float64 {
	return f.Number(l, period, f.Measures[indexOfEqual(f.Measures, m.Items())])
}

// LastPeriods gives the figures of only the last few periods. The cells are shared.
func (f *Figures) LastPeriods(count int) *Figures {
	last, first := *f, len(f.Periods)-count
	last.Periods, last.Cells = f.Periods[first:], map[Line][][]any{}
	for l, byPeriod := range f.Cells {
		last.Cells[l] = byPeriod[first:]
	}
	return &last
}

// Without gives a copy of the figures that lacks some measures.
func (f *Figures) Without(measures ...*Measure) *Figures {
	rest := *f
	rest.Measures = slices.DeleteFunc(slices.Clone(f.Measures), func(m *Measure) bool { return slices.Contains(measures, m) })
	rest.Cells = map[Line][][]any{}
	for l, byPeriod := range f.Cells {
		for period := range byPeriod {
			var cells []any
			for _, m := range rest.Measures {
				cells = append(cells, f.Value(l, period, m))
			}
			rest.Cells[l] = append(rest.Cells[l], cells)
		}
	}
	return &rest
}

// Summed gives one line with the total of all lines. The measures must be counts or sums.
func (f *Figures) Summed() *Figures {
	sum := &Figures{Measures: f.Measures, Periods: f.Periods, Lines: []Line{{}}, Cells: map[Line][][]any{}}
	sum.addLine(Line{})
	for _, l := range f.Lines {
		for period, totals := range sum.Cells[Line{}] {
			for at, cell := range f.Cells[l][period] {
				totals[at] = added(totals[at], cell)
			}
		}
	}
	return sum
}
