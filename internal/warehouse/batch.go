package warehouse

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Scope names the rows that Replace treats as one set for each key.
type Scope struct {
	Table string
	// Key lists text columns.
	Key []string
	// Where is an optional further condition, in SQL.
	Where string
}

// scopeName is equal for equal scopes. That of nil is zero.
type scopeName struct{ table, columns, where string }

func (s *Scope) name() scopeName {
	if s == nil {
		return scopeName{}
	}
	return scopeName{s.Table, strings.Join(s.Key, ","), s.Where}
}

// Batch gathers changes outside a lease, so that the lease can be short. The
// zero value is empty. It is not safe for concurrent use.
type Batch struct {
	sets       []*rowSet
	replaced   map[scopeName]map[string]*rowSet // by key
	statements []statement
	rows       int
	textBytes  int
}

type rowSet struct {
	table string
	scope *Scope // nil for an insert
	key   []string
	rows  reflect.Value
}

type statement struct {
	query string
	args  []any
}

// Replace says that the rows of this scope and key are now exactly these. The
// last call for a scope and key wins.
func Replace[T any](b *Batch, scope *Scope, key []string, rows ...T) {
	set := b.setOf(scope, key)
	if set.rows.IsValid() {
		b.rows -= set.rows.Len()
		b.textBytes -= textBytes(set.rows)
	}
	set.rows = reflect.ValueOf(slices.Clone(rows))
	b.rows += len(rows)
	b.textBytes += textBytes(set.rows)
}

// setOf gives the set of a scope and key, which has no rows yet if it is new.
func (b *Batch) setOf(scope *Scope, key []string) *rowSet {
	name, joined := scope.name(), strings.Join(key, "\x00")
	if b.replaced == nil {
		b.replaced = map[scopeName]map[string]*rowSet{}
	}
	byKey := b.replaced[name]
	if byKey == nil {
		byKey = map[string]*rowSet{}
		b.replaced[name] = byKey
	}
	set := byKey[joined]
	if set == nil {
		set = &rowSet{table: scope.Table, scope: scope, key: slices.Clone(key)}
		byKey[joined], b.sets = set, append(b.sets, set)
	}
	return set
}

// Insert adds rows to a table. No Replace in the same batch removes them.
func Insert[T any](b *Batch, table string, rows ...T) {
	if len(rows) > 0 {
		b.rows += len(rows)
		b.textBytes += textBytes(reflect.ValueOf(rows))
		b.sets = append(b.sets, &rowSet{table: table, rows: reflect.ValueOf(slices.Clone(rows))})
	}
}

// Exec adds a statement. Statements run in order, after all replaces and inserts.
func (b *Batch) Exec(query string, args ...any) {
	b.statements = append(b.statements, statement{query, args})
}

// Len counts the rows to be written.
func (b *Batch) Len() int { return b.rows }

// TextBytes measures the text in those rows.
func (b *Batch) TextBytes() int { return b.textBytes }

// Count counts the rows to be written to one table.
func (b *Batch) Count(table string) (rows int) {
	for _, set := range b.sets {
		if set.table == table {
			rows += set.rows.Len()
		}
	}
	return rows
}

// Apply makes the changes. It leaves the batch as it is, so a failed lease can be repeated.
func (b *Batch) Apply(ctx context.Context, l *Lease) error {
	for _, sets := range groupBy(b.sets, func(s *rowSet) scopeName { return s.scope.name() }) {
		if err := l.deleteKeys(ctx, sets); err != nil {
			return fmt.Errorf("delete from %s: %w", sets[0].table, err)
		}
	}
	type destination struct {
		table string
		rows  reflect.Type
	}
	filled := slices.DeleteFunc(slices.Clone(b.sets), func(s *rowSet) bool { return s.rows.Len() == 0 })
	for _, sets := range groupBy(filled, func(s *rowSet) destination { return destination{s.table, s.rows.Type()} }) {
		if err := l.appendRows(ctx, catalogName, sets); err != nil {
			return fmt.Errorf("append to %s: %w", sets[0].table, queryError(ctx, err))
		}
	}
	for _, s := range b.statements {
		if _, err := l.Exec(ctx, s.query, s.args...); err != nil {
			return err
		}
	}
	return nil
}

// groupBy keeps the order of first appearance.
func groupBy[K comparable](sets []*rowSet, key func(*rowSet) K) [][]*rowSet {
	var groups [][]*rowSet
	index := map[K]int{}
	for _, set := range sets {
		k := key(set)
		i, found := index[k]
		if !found {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], set)
	}
	return groups
}

// deleteKeys removes the old rows of sets, which share a scope, in one scan.
func (l *Lease) deleteKeys(ctx context.Context, sets []*rowSet) error {
	scope := sets[0].scope
	if scope == nil {
		return nil
	}
	values := make([][]string, len(scope.Key))
	for _, set := range sets {
		if len(set.key) != len(scope.Key) {
			return fmt.Errorf("key %q does not match the columns %q", set.key, scope.Key)
		}
		for i, value := range set.key {
			values[i] = append(values[i], value)
		}
	}
	var lists []string
	var args []any
	conditions := []string{"true"}
	for i, column := range scope.Key {
		lists = append(lists, fmt.Sprintf("unnest(?::VARCHAR[]) AS replaced_%d", i))
		conditions = append(conditions, fmt.Sprintf("%s = replaced_%d", quoteName(column), i))
		args = append(args, values[i])
	}
	if scope.Where != "" {
		conditions = append(conditions, "("+scope.Where+")")
	}
	query := "DELETE FROM " + quoteTable(scope.Table)
	if len(lists) > 0 {
		query += " USING (SELECT " + strings.Join(lists, ", ") + ")"
	}
	_, err := l.Exec(ctx, query+" WHERE "+strings.Join(conditions, " AND "), args...)
	return err
}

// appendRows writes sets, which share a table and a row type.
func (l *Lease) appendRows(ctx context.Context, catalog string, sets []*rowSet) error {
	rowType := sets[0].rows.Type().Elem()
	if rowType.Kind() != reflect.Struct {
		return fmt.Errorf("a row must be a struct, not %s", rowType)
	}
	fields := fieldsOf(rowType)
	columns := make([]string, len(fields))
	for i, f := range fields {
		columns[i] = f.column
	}
	l.written.add(sets[0].table)
	schema, table := splitTable(sets[0].table)
	return l.conn.Raw(func(conn any) error {
		appender, err := duckdb.NewAppenderWithColumns(conn.(driver.Conn), catalog, schema, table, columns)
		if err != nil {
			return err
		}
		values := make([]driver.Value, len(fields))
		for _, set := range sets {
			for n := range set.rows.Len() {
				row := set.rows.Index(n)
				for i, f := range fields {
					values[i] = f.valueIn(row)
				}
				if err := appender.AppendRow(values...); err != nil {
					return errors.Join(err, appender.Clear(), appender.Close())
				}
			}
		}
		return appender.CloseWithCancel(ctx)
	})
}
