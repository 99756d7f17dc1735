package table

import "slices"

// Record is one row, whose cells are read by their columns' names.
type Record struct {
	table *Table
	cells []any
}

// Get gives the named cell, or nil if there is no such column.
func (r Record) Get(name string) any {
	if at := r.table.Index(name); at >= 0 {
		return r.cells[at]
	}
	return nil
}

// Text gives the named cell if it is a string, and "" otherwise.
func (r Record) Text(name string) string {
	text, _ := r.Get(name).(string)
	return text
}

// Records gives the rows, in order.
func (t *Table) Records() []Record {
	records := make([]Record, len(t.Rows))
	for i, cells := range t.Rows {
		records[i] = Record{t, cells}
	}
	return records
}

// Where returns a table of the rows that pass.
func (t *Table) Where(passes func(Record) bool) *Table {
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(cells []any) bool { return !passes(Record{t, cells}) })
	return &Table{Columns: t.Columns, Rows: rows}
}

// Positions gives the position of each named column that the table has.
func (t *Table) Positions(names ...string) (positions []int) {
	for _, name := range names {
		if at := t.Index(name); at >= 0 {
			positions = append(positions, at)
		}
	}
	return positions
}

// Only returns a table of those named columns that t has.
func (t *Table) Only(names ...string) *Table { return t.Pick(t.Positions(names...)...) }

// WithoutColumns returns a table that lacks the columns that match.
func (t *Table) WithoutColumns(matches func(Column) bool) *Table {
	var kept []int
	for at, c := range t.Columns {
		if !matches(c) {
			kept = append(kept, at)
		}
	}
	return t.Pick(kept...)
}
