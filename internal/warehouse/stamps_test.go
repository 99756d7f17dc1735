package warehouse

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryWriteRenewsItsTablesStamp(t *testing.T) {
	w := seeded(t)
	stamps := func() (found map[string]string) {
		must(t, w.Read(t.Context(), func(l *Lease) (err error) {
			found, err = l.Stamps(t.Context(), storedTables())
			return err
		}))
		return found
	}
	before := stamps()
	wantRenewed := func(cause, want string) {
		t.Helper()
		after := stamps()
		renewed := slices.DeleteFunc(storedTables(), func(name string) bool { return before[name] == after[name] })
		if got := strings.Join(renewed, " "); got != want {
			t.Errorf("%s: renewed %q, want %q", cause, got, want)
		}
		before = after
	}
	// Most of these keep the number of rows, which is part of a stamp too.
	for _, test := range []struct{ script, want string }{
		{"UPDATE item_labels SET name = 'a' WHERE item_id NOT IN (SELECT id FROM issues)", "item_labels"},
		{"update -- why\n /* how */ hubtally.main.\"ITEM_LABELS\" SET name = 'b'", "item_labels"},
		{"SELECT '--'; UPDATE item_labels SET name = 'c'; DELETE FROM gaps WHERE false", "item_labels gaps"},
		{"UPDATE item_labels SET name = 'd' RETURNING name", "item_labels"},
		{"WITH e AS (SELECT 'e' AS e) UPDATE item_labels SET name = e FROM e", "item_labels"},
		{"MERGE INTO item_labels USING (SELECT '1' AS item_id) s USING (item_id) WHEN MATCHED THEN UPDATE SET name = 'f'", "item_labels"},
		{"ALTER TABLE item_labels ALTER name TYPE VARCHAR USING upper(name)", "item_labels"},
		{"TRUNCATE scout.repositories", "scout.repositories"},
		{"DELETE FROM item_labels WHERE name = 'absent'", ""},
		{"CREATE TEMP TABLE mine AS FROM item_labels", ""},
	} {
		write(t, w, test.script)
		wantRenewed(test.script, test.want)
	}

	must(t, w.Write(t.Context(), func(l *Lease) error {
		_, err := Select[string](t.Context(), l, "UPDATE item_labels SET name = 'g' RETURNING name")
		return err
	}))
	wantRenewed("a query", "item_labels")
	must(t, w.Scrub(t.Context(), func(l *Lease) error {
		_, err := l.Exec(t.Context(), "UPDATE item_labels SET name = 'h'")
		return err
	}))
	wantRenewed("a scrub", "item_labels")

	var b Batch
	Insert(&b, "item_labels", label{"2", "i"})
	apply(t, w, &b)
	after := stamps()["item_labels"]
	if stamp, _, _ := strings.Cut(after, " "); strings.HasPrefix(before["item_labels"], stamp) {
		t.Errorf("an append left the stamp %s", after)
	}

	write(t, w, "UPDATE hubtally_file SET models_digest = 'other'")
	wantRenewed("other models", strings.Join(storedTables(), " "))
}
