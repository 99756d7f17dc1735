package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// MaxRows bounds a report's table.
const MaxRows = 1_000_000

// line is whose figures a row holds. Either part is empty if the report has no such column.
type line struct{ group, subject string }

// figures is measures taken for each line and period, with the empty periods filled in.
type figures struct {
	*session
	measures []*Measure
	periods  []Range
	lines    []line
	cells    map[line][][]any // by period, then by measure
}

func (s *session) figures(measures []*Measure) (*figures, error) {
	f := &figures{session: s, measures: slices.Clone(measures), cells: map[line][][]any{}}
	if f.periods = s.parts; s.parts == nil {
		f.periods, _ = s.span.periods(s.by) // checked with the request
	}
	for _, m := range measures {
		for _, needed := range []*Measure{m.part, m.whole} {
			if needed != nil && !slices.Contains(f.measures, needed) {
				f.measures = append(f.measures, needed)
			}
		}
	}
	if s.request.Per == "" && s.report.Subject == "" {
		f.add(line{})
	}
	scans := scansOf(f.measures)
	err := s.onEachClock(func(clocked *session) error {
		found, err := clocked.scanEach(scans)
		for i := 0; i < len(scans) && err == nil; i++ {
			err = f.take(scans[i], found[i])
		}
		return err
	})
	f.finish()
	return f, err
}

// scanEach gives each scan's rows.
func (s *session) scanEach(scans []*scan) ([][][]any, error) {
	kept, on := map[*model]string{}, *s
	for _, one := range scans {
		if one.isCostly && s.sql == duckDB && kept[one.model] == "" {
			table, err := s.keep("FROM " + one.name + " WHERE " + s.where(&source{model: one.model}))
			if err != nil {
				return nil, err
			}
			kept[one.model] = table
		}
	}
	if len(kept) > 0 || s.request.WorkingHours {
		on.second = nil // it would lack this connection's temporary tables and macros
	}
	found := make([][][]any, len(scans))
	return found, inParallel(slices.Repeat([]*session{&on}, len(scans)), func(i int, s *session) (err error) {
		found[i], err = s.query(s.aggregateSQL(scans[i], cmp.Or(kept[scans[i].model], scans[i].name)))
		return err
	})
}

func (f *figures) add(l line) {
	byPeriod := make([][]any, len(f.periods))
	for i := range byPeriod {
		byPeriod[i] = make([]any, len(f.measures))
		for at, m := range f.measures {
			if m.isCount() {
				byPeriod[i][at] = int64(0)
			}
		}
	}
	f.cells[l] = byPeriod
}

func dayNumber(t time.Time) int64 {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / int64(day.Seconds())
}

func (f *figures) take(one *scan, rows [][]any) error {
	index := map[int64]int{0: 0}
	for i, period := range f.periods {
		index[dayNumber(period.Start)] = i
	}
	for _, row := range rows {
		l := line{text(row[1]), text(row[2])}
		if f.report.Subject != "" && l.subject == "" && !f.report.keepsNobody {
			continue
		}
		number, _ := row[0].(int64)
		if number == beforeRange && row[3] == int64(0) {
			continue // nothing is carried in, so it needs no line
		}
		if f.cells[l] == nil {
			if (len(f.cells)+1)*len(f.periods) > MaxRows {
				return usage.Errorf("the report would have more than %d rows: filter it, or choose longer periods with --by", MaxRows)
			}
			f.add(l)
		}
		for i, m := range one.measures {
			cell, value := &f.cells[l][index[number]][slices.Index(f.measures, m)], row[3+i]
			if total, isCount := value.(int64); isCount && m.isCount() {
				*cell = (*cell).(int64) + total
			} else if !m.isCount() {
				*cell = value
			}
		}
	}
	return nil
}

// finish works out running sums and ratios, and puts the lines in order.
func (f *figures) finish() {
	type rankedLine struct {
		line
		folded string
		weight float64 // the first measure, so that the busiest person leads
	}
	var ranked []rankedLine
	for l, byPeriod := range f.cells {
		ranked = append(ranked, rankedLine{l, strings.ToLower(l.group), 0})
		for i, cells := range byPeriod {
			for at, m := range f.measures {
				if m.aggregate == running && i > 0 {
					cells[at] = cells[at].(int64) + byPeriod[i-1][at].(int64)
				}
				if m.aggregate == ratio {
					part, _ := Number(cells[slices.Index(f.measures, m.part)])
					if whole, _ := Number(cells[slices.Index(f.measures, m.whole)]); whole > 0 {
						cells[at] = part / whole
					}
				}
			}
			first, _ := Number(cells[0])
			if f.parts == nil || i == len(f.parts)-1 {
				ranked[len(ranked)-1].weight += first
			}
		}
	}
	slices.SortFunc(ranked, func(a, b rankedLine) int {
		if a.group != b.group {
			return cmp.Or(strings.Compare(a.folded, b.folded), strings.Compare(a.group, b.group))
		}
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.subject, b.subject))
	})
	for _, one := range ranked {
		f.lines = append(f.lines, one.line)
	}
}

// value gives one cell, or nil.
func (f *figures) value(l line, period int, m *Measure) any {
	if f.cells[l] == nil {
		if m.isCount() {
			return int64(0)
		}
		return nil
	}
	return f.cells[l][period][slices.Index(f.measures, m)]
}

func (f *figures) number(l line, period int, m *Measure) float64 {
	value, _ := Number(f.value(l, period, m))
	return value
}

// GroupColumn names the column that a value of --per adds.
func GroupColumn(per string) string {
	if per == "repo" {
		return "repository"
	}
	return per
}

// lineColumns and lineCells lead each row with whose it is.
func (s *session) lineColumns() (columns []table.Column) {
	for _, name := range []string{GroupColumn(s.request.Per), s.report.Subject} {
		if name != "" {
			columns = append(columns, table.Column{Name: name})
		}
	}
	return columns
}

func (s *session) lineCells(l line) (cells []any) {
	if s.request.Per != "" {
		cells = append(cells, l.group)
	}
	if s.report.Subject != "" && l.subject == "" {
		cells = append(cells, nil)
	} else if s.report.Subject != "" {
		cells = append(cells, l.subject)
	}
	return cells
}

// The columns that frame the figures of a period.
const (
	PeriodColumn   = "period"
	CompleteColumn = "complete"
)

func dateOf(t time.Time) table.Date {
	return table.Date(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC))
}

func (f *figures) table() *table.Table {
	result := &table.Table{Columns: append(f.lineColumns(), table.Column{Name: PeriodColumn}, table.Column{Name: CompleteColumn})}
	for _, m := range f.measures {
		result.Columns = append(result.Columns, m.Column)
	}
	covered := map[string]Range{}
	for _, l := range f.lines {
		only := ""
		if f.request.Per == "repo" {
			only = l.group
		}
		if _, isKnown := covered[only]; !isKnown {
			covered[only] = f.covered(only)
		}
		for i, period := range f.periods {
			result.Rows = append(result.Rows, slices.Concat(f.lineCells(l), []any{dateOf(period.Start), f.isComplete(period, covered[only])}, f.cells[l][i]))
		}
	}
	return result
}
