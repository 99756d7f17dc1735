package warehouse

import (
	"context"
	"fmt"
	"reflect"
	"strings"
)

// Stage puts rows in a temporary table named staged, whose columns have the types of those in like.
func Stage[T any](ctx context.Context, l *Lease, like string, rows []T) error {
	_, err := l.Exec(ctx, fmt.Sprintf("CREATE OR REPLACE TEMP TABLE staged AS SELECT %s FROM %s LIMIT 0", strings.Join(quotedColumns[T](), ", "), quoteTable(like)))
	if err != nil {
		return err
	}
	return l.appendRows(ctx, "temp", []*rowSet{{table: "staged", rows: reflect.ValueOf(rows)}})
}

func quotedColumns[T any]() (columns []string) {
	for _, f := range fieldsOf(reflect.TypeFor[T]()) {
		columns = append(columns, quoteName(f.column))
	}
	return columns
}

// Update sets the columns that T has, in the rows that match its first one. Others stay as they are.
func Update[T any](ctx context.Context, l *Lease, table string, rows []T) error {
	if len(rows) == 0 {
		return nil
	}
	if err := Stage(ctx, l, table, rows); err != nil {
		return err
	}
	columns := quotedColumns[T]()
	var assignments []string
	for _, column := range columns[1:] {
		assignments = append(assignments, column+" = staged."+column)
	}
	_, err := l.Exec(ctx, fmt.Sprintf("UPDATE %s stored SET %s FROM staged WHERE stored.%s = staged.%[3]s", quoteTable(table), strings.Join(assignments, ", "), columns[0]))
	return err
}
