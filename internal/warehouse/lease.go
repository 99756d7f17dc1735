package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Lease is one transaction on one connection. It is valid only inside the
// function it was passed to, and for one goroutine at a time.
type Lease struct {
	conn *sql.Conn
	// rollouts is set for a reader with settings, and hasShadowedRollouts once it has acted on that check.
	rollouts            *rolloutCheck
	hasShadowedRollouts bool
	// db and under let Alongside open a second connection like this one. under is set only for a reader with settings.
	db    *database
	under *Warehouse
	// written is set in a write lease.
	written writtenTables
}

// Exec runs statements. Arguments go to the last one.
func (l *Lease) Exec(ctx context.Context, query string, args ...any) (rowsAffected int64, err error) {
	if err := l.shadowRollouts(ctx, query); err != nil {
		return 0, err
	}
	result, err := l.conn.ExecContext(ctx, query, arguments(args)...)
	if err != nil {
		return 0, queryError(ctx, err)
	}
	rowsAffected, err = result.RowsAffected()
	if rowsAffected > 0 || !countsItsRows(query) {
		l.written.addTargets(query)
	}
	return rowsAffected, err
}

func (l *Lease) query(ctx context.Context, query string, args []any, read func(*sql.Rows) error) error {
	if err := l.shadowRollouts(ctx, query); err != nil {
		return err
	}
	l.written.addTargets(query)
	rows, err := l.conn.QueryContext(ctx, query, arguments(args)...)
	if err != nil {
		return queryError(ctx, err)
	}
	defer func() { _ = rows.Close() }()
	if err := read(rows); err != nil {
		return queryError(ctx, err)
	}
	return queryError(ctx, rows.Err())
}

// queryError reports a cancellation as such, not as DuckDB's interrupt.
func queryError(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// arguments converts values as a batch does, so that they match what it stored.
func arguments(args []any) []any {
	converted := make([]any, len(args))
	for i, arg := range args {
		if arg != nil {
			converted[i] = storable(reflect.ValueOf(arg))
		}
	}
	return converted
}

// Select returns a query's rows. T is a scalar, or a struct with a `db` tag
// for every column. NULL becomes the zero value.
func Select[T any](ctx context.Context, l *Lease, query string, args ...any) ([]T, error) {
	var result []T
	err := l.query(ctx, query, args, func(rows *sql.Rows) error {
		columns, err := rows.Columns()
		if err != nil {
			return err
		}
		paths, err := fieldPaths(reflect.TypeFor[T](), columns)
		if err != nil {
			return err
		}
		cells, targets := scanTargets(len(columns))
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			result = append(result, *new(T))
			row := reflect.ValueOf(&result[len(result)-1]).Elem()
			for i, cell := range cells {
				target := row
				if paths[i] != nil {
					target = row.FieldByIndex(paths[i])
				}
				if err := assign(target, cell); err != nil {
					return fmt.Errorf("column %s: %w", columns[i], err)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// First is Select for one row. Without any, it returns the zero value.
func First[T any](ctx context.Context, l *Lease, query string, args ...any) (first T, err error) {
	rows, err := Select[T](ctx, l, query, args...)
	if len(rows) > 0 {
		first = rows[0]
	}
	return first, err
}

func scanTargets(n int) (cells, targets []any) {
	cells, targets = make([]any, n), make([]any, n)
	for i := range cells {
		targets[i] = &cells[i]
	}
	return cells, targets
}

// fieldPaths finds each column's field in t. A scalar's one path is nil.
func fieldPaths(t reflect.Type, columns []string) ([][]int, error) {
	paths := make([][]int, len(columns))
	if t.Kind() != reflect.Struct || t == timeType {
		if len(columns) != 1 {
			return nil, fmt.Errorf("cannot read %d columns into one %s", len(columns), t)
		}
		return paths, nil
	}
	fields := fieldsOf(t)
	for i, column := range columns {
		for _, f := range fields {
			if strings.EqualFold(f.column, column) {
				paths[i] = f.path
			}
		}
		if paths[i] == nil {
			return nil, fmt.Errorf("%s has no field for column %s", t, column)
		}
	}
	return paths, nil
}

// assign stores a cell from the driver in target, which holds its zero value.
func assign(target reflect.Value, cell any) error {
	if cell == nil {
		return nil
	}
	value := reflect.ValueOf(cell)
	list, isList := cell.([]any)
	decimal, isDecimal := cell.(duckdb.Decimal)
	switch {
	case value.Type().AssignableTo(target.Type()):
		target.Set(value)
	case target.Kind() == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return assign(target.Elem(), cell)
	case isList && target.Kind() == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
		for i, element := range list {
			if err := assign(target.Index(i), element); err != nil {
				return err
			}
		}
	case isDecimal:
		return assign(target, decimal.Float64())
	default:
		return convert(target, reflect.ValueOf(plainCell(cell, "")))
	}
	return nil
}

func convert(target, value reflect.Value) error {
	fits := value.Kind() == target.Kind() && value.CanConvert(target.Type()) ||
		value.CanInt() && target.CanInt() && !target.OverflowInt(value.Int()) ||
		value.CanInt() && target.CanFloat()
	if !fits {
		return fmt.Errorf("cannot read %s into %s", value.Type(), target.Type())
	}
	target.Set(value.Convert(target.Type()))
	return nil
}
