package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// draftCatalog is what the file in the making is attached as.
const draftCatalog = "draft"

// tableCopy is one table on its way to the draft.
type tableCopy struct {
	Schema  string   `db:"schema_name"`
	Name    string   `db:"table_name"`
	Columns []string `db:"columns"`
	// Computed are the columns with a default or a formula.
	Computed []string `db:"computed"`
	keys     []foreignKey
}

// foreignKey stays inside one schema, as DuckDB requires.
type foreignKey struct {
	Schema        string   `db:"schema_name"`
	Table         string   `db:"table_name"`
	Columns       []string `db:"constraint_column_names"`
	Parent        string   `db:"referenced_table"`
	ParentColumns []string `db:"referenced_column_names"`
}

// copyToDraft copies the whole database. COPY FROM DATABASE would copy the rows in an order that breaks a user's foreign keys.
// Each statement commits by itself, since a foreign key sees only the rows of earlier ones.
func (db *database) copyToDraft(ctx context.Context) error {
	return db.lease(ctx, "COPY FROM DATABASE "+catalogName+" TO "+draftCatalog+" (SCHEMA)", func(l *Lease) error {
		waiting, err := l.tablesToCopy(ctx)
		if err != nil {
			return err
		}
		for len(waiting) > 0 {
			next := slices.IndexFunc(waiting, func(t tableCopy) bool { return !slices.ContainsFunc(waiting, t.refersTo) })
			if next < 0 {
				return errors.New("your tables' foreign keys form a circle: remove one in a DuckDB client")
			}
			if err := waiting[next].copyRows(ctx, l); err != nil {
				return fmt.Errorf("copy %s: %w", waiting[next].Name, err)
			}
			waiting = slices.Delete(waiting, next, next+1)
		}
		_, err = l.Exec(ctx, "CHECKPOINT "+draftCatalog)
		return err
	})
}

func (l *Lease) tablesToCopy(ctx context.Context) ([]tableCopy, error) {
	tables, err := Select[tableCopy](ctx, l, `SELECT schema_name, table_name, list(column_name ORDER BY column_index) AS columns,
		list(column_name) FILTER (column_default IS NOT NULL) AS computed
		FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, schema_name, table_name)
		WHERE database_name = ? GROUP BY ALL ORDER BY 1, 2`, catalogName)
	if err != nil {
		return nil, err
	}
	keys, err := Select[foreignKey](ctx, l, `SELECT schema_name, table_name, constraint_column_names, referenced_table, referenced_column_names
		FROM duckdb_constraints() WHERE database_name = ? AND constraint_type = 'FOREIGN KEY'`, catalogName)
	for i, t := range tables {
		tables[i].keys = slices.DeleteFunc(slices.Clone(keys), func(key foreignKey) bool { return key.Schema != t.Schema || key.Table != t.Name })
	}
	return tables, err
}

func (t tableCopy) refersTo(other tableCopy) bool {
	return other.Schema == t.Schema && other.Name != t.Name &&
		slices.ContainsFunc(t.keys, func(key foreignKey) bool { return strings.EqualFold(key.Parent, other.Name) })
}

func (t tableCopy) source() string { return quoteRelation(t.Schema, t.Name) }
func (t tableCopy) draft() string {
	return draftCatalog + "." + quoteName(t.Schema) + "." + quoteName(t.Name)
}

func (t tableCopy) copyRows(ctx context.Context, l *Lease) error {
	columns := t.storedColumns(ctx, l)
	insert := fmt.Sprintf("INSERT INTO %s (%s) ", t.draft(), columns)
	rows := "SELECT " + columns + " FROM " + t.source()
	if hasParent := t.parentIsCopied(); hasParent != "" {
		// A table that refers to itself is copied a generation at a time.
		rows += " EXCEPT ALL SELECT " + columns + " FROM " + t.draft()
		for {
			copied, err := l.Exec(ctx, insert+"FROM ("+rows+") child WHERE "+hasParent)
			if err != nil {
				return err
			}
			if copied == 0 {
				break
			}
		}
	}
	_, err := l.Exec(ctx, insert+rows)
	return err
}

// storedColumns leaves out generated columns. The catalog does not mark them, but an insert of no rows refuses them.
func (t tableCopy) storedColumns(ctx context.Context, l *Lease) string {
	var stored []string
	for _, name := range t.Columns {
		if slices.Contains(t.Computed, name) {
			_, err := l.Exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) SELECT NULL LIMIT 0", t.draft(), quoteName(name)))
			if err != nil && strings.Contains(err.Error(), "generated column") {
				continue
			}
		}
		stored = append(stored, quoteName(name))
	}
	return strings.Join(stored, ", ")
}

// parentIsCopied gives the condition under which the draft has the rows of this table that child refers to. It is "" if none can.
func (t tableCopy) parentIsCopied() string {
	var conditions []string
	for _, key := range t.keys {
		if !strings.EqualFold(key.Parent, t.Name) {
			continue
		}
		var unset, matches []string
		for i, column := range key.Columns {
			unset = append(unset, "child."+quoteName(column)+" IS NULL")
			matches = append(matches, "child."+quoteName(column)+" = parent."+quoteName(key.ParentColumns[i]))
		}
		conditions = append(conditions,
			fmt.Sprintf("(%s OR EXISTS (FROM %s parent WHERE %s))", strings.Join(unset, " OR "), t.draft(), strings.Join(matches, " AND ")))
	}
	return strings.Join(conditions, " AND ")
}
