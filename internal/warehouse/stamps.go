package warehouse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// writtenTables are those that a transaction may have changed. Every statement and every append of a lease
// passes through it, so no writer has to say what it wrote. It is nil in a read lease.
type writtenTables map[string]bool

func (w writtenTables) add(tables ...string) {
	if w == nil {
		return
	}
	for _, name := range tables {
		w[name] = true
	}
}

// addTargets takes the tables that a script may write. It errs towards too many, which only costs a publish some time.
func (w writtenTables) addTargets(script string) {
	if w == nil {
		return
	}
	words := schema.Words(script)
	for i, word := range words {
		switch word {
		case "update", "into", "delete", "truncate", "table", "copy":
			w.addFirst(words[i+1:])
		case "rename":
			w.add(storedTables()...)
		}
	}
}

// addFirst takes the table whose name the words begin with.
func (w writtenTables) addFirst(words []string) {
	prefix := ""
	for _, word := range words {
		switch word {
		case "from", "table", "if", "not", "exists", catalogName, "main":
		case "scout":
			prefix = "scout."
		default:
			w.add(prefix + word)
			return
		}
	}
}

// countsItsRows reports whether DuckDB's count of affected rows covers the whole script. It counts only the last statement's.
func countsItsRows(script string) bool {
	verb, _, _ := strings.Cut(script, " ")
	return slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "MERGE"}, verb) &&
		!strings.Contains(script, ";") && !strings.Contains(strings.ToUpper(script), "RETURNING")
}

func storedTables() (names []string) {
	for _, t := range schema.Tables {
		if t.Kind != schema.Model {
			names = append(names, t.Name)
		}
	}
	return names
}

// fillStamps gives every table a new stamp when the models are made, since a migration or another version of hubtally may have written any.
func (l *Lease) fillStamps(ctx context.Context) error {
	_, err := l.Exec(ctx, "INSERT INTO hubtally_stamps (relation, stamp) SELECT relation, uuid() FROM unnest(?::VARCHAR[]) t(relation)", storedTables())
	return err
}

// renewStamps covers the writes since its last call. A counter would not do: a file restored from a backup would reach the same count with other rows.
func (l *Lease) renewStamps(ctx context.Context) error {
	if len(l.written) == 0 {
		return nil
	}
	_, err := l.Exec(ctx, "UPDATE hubtally_stamps SET stamp = uuid() WHERE list_contains(?::VARCHAR[], relation)", slices.Collect(maps.Keys(l.written)))
	clear(l.written)
	return err
}

// Stamps gives each of these tables a text that changes whenever hubtally writes to it, or another program changes its number of rows.
func (l *Lease) Stamps(ctx context.Context, tables []string) (map[string]string, error) {
	var counts []string
	for _, name := range tables {
		counts = append(counts, fmt.Sprintf("SELECT %s AS relation, count(*) AS row_count FROM %s", QuoteText(name), quoteTable(name)))
	}
	// This lease has no settings, so naming the stored rollouts does not have them checked.
	rows, err := Select[struct {
		Table string `db:"relation"`
		Stamp string `db:"stamp"`
	}](ctx, &Lease{conn: l.conn}, "SELECT relation, concat(coalesce(stamp, uuid()), ' ', row_count) AS stamp FROM ("+
		strings.Join(counts, " UNION ALL ")+") LEFT JOIN hubtally_stamps USING (relation)")
	stamps := map[string]string{}
	for _, row := range rows {
		stamps[row.Table] = row.Stamp
	}
	return stamps, err
}
