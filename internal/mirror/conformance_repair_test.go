package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// testRowsDeleted deletes one row of each table, and then every row. A repair must find and restore them.
func testRowsDeleted(t *testing.T, g *rig, before tables) {
	counts := g.factCounts()
	// A table that the oracle counts as bookkeeping holds nothing that GitHub could give again.
	restorable := slices.DeleteFunc(factTables(), func(t schema.Table) bool { return slices.Contains(bookkeeping, t.Name) })
	repair := func(losses []string) {
		t.Helper()
		if findings := g.findings(Request{Repair: true}); len(findings) < len(losses) {
			t.Errorf("the losses in %s gave only the findings %q", losses, findings)
		}
		g.wantTables(before, g.stored())
	}

	for left := restorable; len(left) > 0; {
		damaged := g.deleteUnrelatedRows(left)
		t.Log("deleted a row of", damaged)
		repair(damaged)
		left = slices.DeleteFunc(slices.Clone(left), func(t schema.Table) bool { return slices.Contains(damaged, t.Name) })
	}
	if after := g.factCounts(); !maps.Equal(counts, after) {
		t.Errorf("the repairs changed the row counts from %v to %v", counts, after)
	}

	g.exec(textsOf(restorable, func(t schema.Table) string { return "DELETE FROM " + t.Name })...)
	repair([]string{"every table"})
	want(t, "findings", g.findings(Request{}))
}

// storedRow is a row's place in its table, its id if it has one, and its parent's id if it has one.
type storedRow struct {
	RowID  int64  `db:"row_id"`
	ID     string `db:"id"`
	Parent string `db:"parent"`
}

// deleteUnrelatedRows deletes one row from as many of the tables as it can, and names those tables.
// No two of the rows share a parent or belong to each other, or mending one could mend the other unseen.
func (g *rig) deleteUnrelatedRows(candidates []schema.Table) (damaged []string) {
	g.t.Helper()
	ctx := g.t.Context()
	err := g.warehouse.Write(ctx, func(lease *warehouse.Lease) error {
		parents, deleted, hasLostChild := map[string]string{}, map[string]bool{}, map[string]bool{}
		isUnrelated := func(r storedRow) bool {
			for id := r.Parent; id != ""; id = parents[id] {
				if deleted[id] {
					return false
				}
			}
			return r.Parent == "" || !hasLostChild[r.Parent]
		}
		for _, table := range factTables() { // each comes after its owners
			id := "NULL"
			if slices.Equal(table.Key, []string{"id"}) {
				id = "id"
			}
			rows, err := warehouse.Select[storedRow](ctx, lease, fmt.Sprintf(
				"SELECT rowid AS row_id, %s AS id, %s AS parent FROM %s t ORDER BY t", id, cmp.Or(table.Parent.Column, "NULL"), table.Name))
			if err != nil {
				return err
			}
			for _, r := range rows {
				parents[r.ID] = r.Parent
			}
			at := slices.IndexFunc(rows, isUnrelated)
			if at < 0 || !slices.ContainsFunc(candidates, func(t schema.Table) bool { return t.Name == table.Name }) {
				continue
			}
			if _, err := lease.Exec(ctx, "DELETE FROM "+table.Name+" WHERE rowid = ?", rows[at].RowID); err != nil {
				return err
			}
			deleted[rows[at].ID], hasLostChild[rows[at].Parent] = true, true
			damaged = append(damaged, table.Name)
		}
		return nil
	})
	if err != nil || len(damaged) == 0 {
		g.t.Fatalf("deleted no row of %s: %v", candidates[0].Name, err)
	}
	return damaged
}

// exec changes the warehouse as a user's own client would.
func (g *rig) exec(statements ...string) {
	g.t.Helper()
	err := g.warehouse.Write(g.t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(g.t.Context(), strings.Join(statements, "; "))
		return err
	})
	if err != nil {
		g.t.Fatal(err)
	}
}
