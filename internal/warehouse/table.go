package warehouse

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// Table is a query's whole result. A cell is nil, bool, int64, *big.Int,
// float64, json.Number (a decimal), string, time.Time (UTC), Date, []any or Object.
type Table struct {
	Columns []Column
	Rows    [][]any
}

// Column describes a column. Only Catalog sets Comment.
type Column struct {
	Name    string `json:"name" db:"column_name"`
	Type    string `json:"type" db:"data_type"`
	Comment string `json:"comment,omitempty" db:"comment"`
}

// Date is a day with no time of day. It prints as 2006-01-02.
type Date time.Time

func (d Date) String() string { return time.Time(d).Format(time.DateOnly) }

// MarshalText makes a Date a string in JSON.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Object is a struct or a map, with its fields in order.
type Object []Field

// Field is one entry of an Object.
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

// Table runs a query whose columns are not known in advance.
func (l *Lease) Table(ctx context.Context, query string, args ...any) (*Table, error) {
	table := &Table{}
	err := l.query(ctx, query, args, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err != nil {
			return err
		}
		for _, t := range types {
			table.Columns = append(table.Columns, Column{Name: t.Name(), Type: t.DatabaseTypeName()})
		}
		cells, targets := scanTargets(len(types))
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			row := make([]any, len(cells))
			for i, cell := range cells {
				row[i] = plainCell(cell, table.Columns[i].Type)
			}
			table.Rows = append(table.Rows, row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}
