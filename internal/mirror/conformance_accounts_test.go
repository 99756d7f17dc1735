package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// testAccountColumns gives each column that names accounts one that nothing else names, with the column as its login.
// Forgetting something else must keep that account, and verify must miss it once it is deleted.
func testAccountColumns(t *testing.T, g *rig, before tables) {
	columns := before.accountColumns()
	var declared []string
	for _, table := range factTables() {
		declared = append(declared, textsOf(table.Accounts, func(column string) string { return table.Name + "." + column })...)
	}
	slices.Sort(declared)
	want(t, "columns that hold accounts, against those in schema.Tables", columns, declared...)

	var statements []string
	g.hub.Edit(func(w *world.World) {
		add := func(login string) string {
			id := w.AddUser(login).ID
			statements = append(statements, fmt.Sprintf(
				"INSERT INTO actors (id, login, kind, checked_at, is_missing) VALUES ('%s', '%s', 'User', now(), false)", id, login))
			return id
		}
		add("named.nowhere")
		for _, login := range columns {
			table, column, _ := strings.Cut(login, ".")
			id := add(login)
			statements = append(statements, fmt.Sprintf(
				"UPDATE %s SET %s = '%s' WHERE rowid = (SELECT min(rowid) FROM %[1]s WHERE %[2]s IN (SELECT id FROM actors))", table, column, id))
		}
	})
	g.exec(statements...)

	const added = " FROM actors WHERE contains(login, '.')"
	g.forget("acme/playground", true) // an empty repository
	g.wantRows("SELECT login"+added, columns...)

	g.exec("DELETE" + added)
	findings := g.findings(Request{})
	for _, login := range columns {
		if !slices.Contains(findings, login+" missing account") {
			t.Errorf("verify does not miss the account that only %s names", login)
		}
	}
}

// accountColumns finds each "table.column" that holds an account's id. It reads the rows, so that a mistake in the registry shows.
func (ts tables) accountColumns() []string {
	accounts, columns := ts.ids("actors"), map[string]bool{}
	for table, rows := range ts {
		for _, r := range rows {
			for column := range r {
				if table != "actors" && slices.Contains(accounts, r.text(column)) {
					columns[table+"."+column] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(columns))
}
