// Package table holds a result: its columns, their units, and its rows.
package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// Table is a query's whole result. A cell is nil, bool, int64, *big.Int,
// float64, json.Number (a decimal), string, time.Time (UTC), Date, []any or Object.
type Table struct {
	Columns []Column
	Rows    [][]any
}

// Unit says what a report's numbers are, so that they can be worded for people.
type Unit string

// The units. A share runs from 0 to 1, and a change is a share of the earlier value.
const (
	Count  Unit = "count"
	Hours  Unit = "hours"
	Days   Unit = "days"
	Share  Unit = "share"
	Change Unit = "change"
	// Points are the difference between two shares, in percentage points.
	Points Unit = "points"
	// Working time is never worded in days, since a working day is not 24 hours.
	WorkingHours Unit = "working hours"
	WorkingDays  Unit = "working days"
	// MachineHours add up over machines that run at once, so they are never worded in days either.
	MachineHours Unit = "machine hours"
	// ByRow stands for the unit that each row names in its column "unit".
	ByRow Unit = "by row"
)

// Column describes a column. A query's result has only Name and Type.
type Column struct {
	Name    string `json:"name" db:"column_name"`
	Type    string `json:"type" db:"data_type"`
	Comment string `json:"comment,omitempty" db:"comment"`

	// Label is a short heading for a narrow place.
	Label string `json:"-"`
	Unit  Unit   `json:"-"`
	// WhenNull is what people read in place of a null.
	WhenNull string `json:"-"`
	// Detail ranks the columns to leave out when a table is too wide: the highest first, and never 0.
	Detail int `json:"-"`
}

// Date is a day with no time of day. It prints as 2006-01-02.
type Date time.Time

func (d Date) String() string { return time.Time(d).Format(time.DateOnly) }

// MarshalText makes a Date a string in JSON.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Object is a struct or a map, with its fields in order.
type Object []Field

type Field struct {
	Name  string
	Value any
}

// MarshalJSON keeps the order of the fields.
func (o Object) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, f := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(f.Name); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(f.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

// Index gives the position of the named column, or -1.
func (t *Table) Index(name string) int {
	for i := range t.Columns { // by position, since a Column is slow to copy and this runs for each cell
		if t.Columns[i].Name == name {
			return i
		}
	}
	return -1
}

// Pick returns a table of the columns at these positions.
func (t *Table) Pick(positions ...int) *Table {
	picked := &Table{Rows: make([][]any, len(t.Rows))}
	for _, i := range positions {
		picked.Columns = append(picked.Columns, t.Columns[i])
		for r, row := range t.Rows {
			picked.Rows[r] = append(picked.Rows[r], row[i])
		}
	}
	return picked
}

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
