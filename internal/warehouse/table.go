package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
)

// Table runs a query whose columns are not known in advance.
func (l *Lease) Table(ctx context.Context, query string, args ...any) (*table.Table, error) {
	result := &table.Table{}
	err := l.query(ctx, query, args, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err != nil {
			return err
		}
		for _, t := range types {
			result.Columns = append(result.Columns, table.Column{Name: t.Name(), Type: t.DatabaseTypeName()})
		}
		if _, needsCasts := readableColumns(result.Columns); needsCasts {
			return nil
		}
		return readCells(rows, result)
	})
	if err != nil {
		return nil, err
	}
	return result, l.readAgainIfNeeded(ctx, result, query, args)
}

// readAgainIfNeeded runs a query once more with casts, if its result has shown types that the driver cannot read whole.
func (l *Lease) readAgainIfNeeded(ctx context.Context, result *table.Table, query string, args []any) error {
	selection, needsCasts := readableColumns(result.Columns)
	if !needsCasts {
		return nil
	}
	result.Rows = nil
	return l.query(ctx, "SELECT "+selection+" FROM (\n"+query+"\n)", args, func(rows *sql.Rows) error { return readCells(rows, result) })
}

func readableColumns(columns []table.Column) (selection string, needsCasts bool) {
	expressions := make([]string, len(columns))
	for i, c := range columns {
		expressions[i] = fmt.Sprint("#", i+1)
		if readable, needsCast := readableType(c.Type); needsCast {
			expressions[i] += "::" + readable
			needsCasts = true
		}
	}
	return strings.Join(expressions, ", "), needsCasts
}

// userTable is Table for a query that may have JSON inside a list or a struct, where the driver calls it VARCHAR.
func (l *Lease) userTable(ctx context.Context, query string) (*table.Table, error) {
	result, err := l.Table(ctx, query)
	if err != nil {
		return nil, err
	}
	hasNestedJSON := false
	for i, c := range result.Columns {
		if c.Type == "VARCHAR" || !strings.Contains(c.Type, "VARCHAR") {
			continue
		}
		declared, err := First[string](ctx, l, fmt.Sprintf("SELECT typeof(first(c)) FROM (SELECT #%d AS c FROM (\n%s\n) LIMIT 0)", i+1, query))
		if err != nil {
			return nil, err
		}
		result.Columns[i].Type = withJSONOf(declared, c.Type)
		hasNestedJSON = hasNestedJSON || result.Columns[i].Type != c.Type
	}
	if hasNestedJSON {
		err = l.readAgainIfNeeded(ctx, result, query, nil)
	}
	return result, err
}

func readCells(rows *sql.Rows, into *table.Table) error {
	cells, targets := scanTargets(len(into.Columns))
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make([]any, len(cells))
		for i, cell := range cells {
			if text, isText := cell.(string); isText && into.Columns[i].Type == "JSON" {
				row[i] = compactJSON(text)
			} else {
				row[i] = plainCell(cell, into.Columns[i].Type)
			}
		}
		into.Rows = append(into.Rows, row)
	}
	return nil
}
