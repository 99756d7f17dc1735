package report

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// The columns that frame the figures of a period.
const (
	PeriodColumn   = "period"
	CompleteColumn = "complete"
)

// sections gives a list's own tables, or the one table of a report that is made of measures.
func (r *run) sections() (_ []Section, err error) {
	var result Section
	switch {
	case r.report.list != nil:
		return r.report.list(r)
	case r.report.otherRows[r.Rows] != nil:
		result.Table, r.total, err = r.report.otherRows[r.Rows](r)
	case r.Rows != "":
		result.Table, r.total, err = r.listKnown(r.report.Measure(r.Rows))
	case r.Explain != "":
		result, err = explain(r)
	case r.request.WantsTotals:
		result, err = compareTotals(r)
	case r.Compare:
		result, err = compare(r, r.report.Measures...)
	default:
		isUnwanted := func(m *metric.Measure) bool {
			return r.request.Measures != nil && !slices.Contains(r.request.Measures, m.Name)
		}
		measures := slices.DeleteFunc(slices.Clone(r.report.Measures), isUnwanted)
		for _, m := range measures {
			if r.request.WantsItems && !slices.Contains(measures, m.Items()) {
				measures = append(measures, m.Items())
			}
		}
		result.Table, err = periodTable(r, measures...)
		if err == nil {
			r.finishPeriods(&result)
		}
	}
	if err == nil && r.WorkingHours {
		markWorkingTime(result.Table)
	}
	result.Note = cmp.Or(result.Note, r.whyUnknown)
	return []Section{result}, err
}

// periodTable has a row for each line and period, and a column for each measure.
func periodTable(r *run, measures ...*metric.Measure) (*table.Table, error) {
	f, err := r.takeWithNoteCounts(measures)
	if err != nil {
		return nil, err
	}
	result := &table.Table{Columns: append(lineColumns(r), table.Column{Name: PeriodColumn}, table.Column{Name: CompleteColumn})}
	for _, m := range f.Measures {
		result.Columns = append(result.Columns, m.Column())
	}
	covered, byRepository := r.covered(), r.coveredByRepository()
	for _, l := range f.Lines {
		if r.IsPer("repo") {
			covered = byRepository[r.GroupIn(l, "repo")]
		}
		for i, period := range f.Periods {
			frame := []any{metric.DateOf(period.Start), r.isComplete(period, covered)}
			result.Rows = append(result.Rows, slices.Concat(lineCells(r, l), frame, f.Cells[l][i]))
		}
	}
	return result, nil
}

// blankUnknown takes out the figures that the data cannot support.
func (r *run) blankUnknown(f *metric.Figures) {
	r.blankUnknownFirsts(f)
	r.blankUnsynced(f)
	if r.report.amend != nil {
		r.report.amend(r, f)
	}
}

// lineColumns are the leading columns that say whose figures a row holds, and lineCells are their values.
func lineColumns(r *run) []table.Column {
	columns := append(r.GroupColumns(), table.Column{Name: r.Subject})
	return slices.DeleteFunc(columns, func(c table.Column) bool { return c.Name == "" })
}

func lineCells(r *run, l metric.Line) (cells []any) {
	for _, name := range r.Groupings() {
		cells = append(cells, orNull(r.GroupIn(l, name)))
	}
	if r.Subject != "" {
		cells = append(cells, orNull(l.Subject))
	}
	return cells
}

// ranking adds a count up over the given periods, or all, and lists the named lines that have any, the most first.
func ranking(f *metric.Figures, m *metric.Measure, name string, periods ...int) *table.Table {
	result := &table.Table{Columns: []table.Column{{Name: name}, m.Column()}}
	for _, l := range f.Lines {
		var total int64
		for i := range f.Periods {
			if periods == nil || slices.Contains(periods, i) {
				total += f.Value(l, i, m).(int64)
			}
		}
		if total > 0 && l != (metric.Line{}) {
			result.Rows = append(result.Rows, []any{l.Group + l.Subject, total})
		}
	}
	slices.SortStableFunc(result.Rows, func(a, b []any) int { return cmp.Compare(b[1].(int64), a[1].(int64)) })
	return result
}

func markWorkingTime(result *table.Table) {
	for i, c := range result.Columns {
		result.Columns[i].Unit = workingUnit(c.Unit)
	}
	if at := result.Index("unit"); at >= 0 {
		for _, row := range result.Rows {
			row[at] = string(workingUnit(table.Unit(metric.Text(row[at]))))
		}
	}
}

func workingUnit(unit table.Unit) table.Unit {
	return cmp.Or(map[table.Unit]table.Unit{table.Hours: table.WorkingHours, table.Days: table.WorkingDays}[unit], unit)
}
