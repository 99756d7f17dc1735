package warehouse

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ScoutJob writes the tables in the schema scout, and no other job does.
const ScoutJob = "scout"

// ourName is, in SQL over DuckDB's catalog, a table's name as the registry spells it.
const ourName = "if(schema_name = 'main', '', schema_name || '.') || table_name"

func (l *Lease) columnNames(ctx context.Context, table string) ([]string, error) {
	return Select[string](ctx, l, "SELECT name FROM pragma_table_info("+QuoteText(quoteTable(table))+")")
}

// refuseAddedColumns comes before a job replaces rows, which would empty a user's column in them.
func (w *Warehouse) refuseAddedColumns(ctx context.Context, l *Lease) error {
	type changedTable struct {
		Name string   `db:"relation"`
		Ours []string `db:"ours"`
	}
	// Counting first is far quicker than listing every column.
	changed, err := Select[changedTable](ctx, l, `SELECT relation, ours FROM (SELECT relation, list(name) AS ours FROM hubtally_columns GROUP BY ALL)
		JOIN duckdb_tables() ON relation = `+ourName+` WHERE database_name = ? AND column_count <> len(ours) ORDER BY 1`, catalogName)
	if err != nil {
		return err
	}
	var added []string
	for _, t := range changed {
		if strings.HasPrefix(t.Name, ScoutJob+".") != (w.job.name == ScoutJob) {
			continue
		}
		names, err := l.columnNames(ctx, t.Name)
		if err != nil {
			return err
		}
		for _, name := range names {
			if !slices.Contains(t.Ours, name) {
				added = append(added, fmt.Sprintf("%q in %s", name, t.Name))
			}
		}
	}
	if len(added) == 0 {
		return nil
	}
	return refuse(w.path, "hubtally replaces whole rows, and would empty your own column "+strings.Join(added, ", ")+
		". In a DuckDB client, copy it to a table of your own, then remove it with ALTER TABLE ... DROP COLUMN. "+
		"Until then it is safe, and reports, `sql` and `export` work")
}

// loadIndexes readies a user's indexes on hubtally's tables. DuckDB loads one at the first insert, and a
// unique one would then take a row that the transaction has already deleted for a duplicate.
func (l *Lease) loadIndexes(ctx context.Context) error {
	indexed, err := Select[ownColumn](ctx, l, `SELECT relation, min(name) AS name FROM hubtally_columns
		JOIN duckdb_tables() ON relation = `+ourName+` WHERE database_name = ? AND index_count > 0 GROUP BY relation`, catalogName)
	if err != nil {
		return err
	}
	for _, c := range indexed {
		if _, err := l.Exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) SELECT NULL LIMIT 0", quoteTable(c.Table), quoteName(c.Name))); err != nil {
			return err
		}
	}
	return nil
}

// makeRoom renames a user's tables, views and columns whose names a migration needs, and says what it did.
// before and after are hubtally's columns on either side of the migration.
func (l *Lease) makeRoom(ctx context.Context, before, after []ownColumn) (notices []string, err error) {
	type relation struct {
		Name string `db:"name"`
		Kind string `db:"kind"`
	}
	relations, err := Select[relation](ctx, l, "SELECT lower("+ourName+`) AS name, kind FROM (
		SELECT database_name, schema_name, table_name, 'TABLE' AS kind FROM duckdb_tables()
		UNION ALL SELECT database_name, schema_name, view_name, 'VIEW' FROM duckdb_views()) WHERE database_name = ?`, catalogName)
	if err != nil {
		return nil, err
	}
	kinds, names := map[string]string{}, []string{}
	for _, r := range relations {
		kinds[r.Name], names = r.Kind, append(names, r.Name)
	}
	for _, ours := range after {
		var old, free string
		switch {
		case kinds[ours.Table] == "" || slices.Contains(before, ours):
			continue
		case !slices.ContainsFunc(before, func(c ownColumn) bool { return c.Table == ours.Table }):
			old, free = ours.Table, freeName(ours.Table, names)
			_, from := splitTable(old)
			_, to := splitTable(free)
			err = l.rename(ctx, ours.Table, from, to, "ALTER "+kinds[old]+" "+quoteTable(old)+" RENAME TO "+quoteName(to))
			delete(kinds, old)
		default:
			columns, listErr := l.columnNames(ctx, ours.Table)
			if listErr != nil {
				return nil, listErr
			}
			if !hasName(columns, ours.Name) {
				continue
			}
			to := freeName(ours.Name, columns)
			old, free = ours.Table+"."+ours.Name, ours.Table+"."+to
			err = l.rename(ctx, ours.Table, ours.Name, to, "ALTER TABLE "+quoteTable(ours.Table)+" RENAME "+quoteName(ours.Name)+" TO "+quoteName(to))
		}
		if err != nil {
			return nil, fmt.Errorf("hubtally needs the name of your own %s, and cannot rename it: do that in a DuckDB client (%w)", old, err)
		}
		notices = append(notices, fmt.Sprintf("hubtally needs the name of your own %s, so it renamed yours to %s: change your views and queries to match", old, free))
	}
	return notices, nil
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func freeName(name string, taken []string) string {
	for hasName(taken, name) {
		name += "_yours"
	}
	return name
}

// rename runs a statement that renames a table or its column. DuckDB bars that while the table has indexes, so they are made again.
func (l *Lease) rename(ctx context.Context, table, from, to, statement string) error {
	type index struct {
		Name string `db:"index_name"`
		SQL  string `db:"sql"`
	}
	indexes, err := Select[index](ctx, l, "SELECT index_name, sql FROM duckdb_indexes() WHERE database_name = ? AND lower("+ourName+") = ?", catalogName, table)
	if err != nil {
		return err
	}
	schemaName, _ := splitTable(table)
	oldName := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(from) + `\b`)
	for _, i := range indexes {
		statement = "DROP INDEX " + quoteRelation(schemaName, i.Name) + "; " + statement + "; " + oldName.ReplaceAllLiteralString(i.SQL, to)
	}
	_, err = l.Exec(ctx, statement)
	return err
}
