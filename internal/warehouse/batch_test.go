package warehouse

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestReplace(t *testing.T) {
	w := newWarehouse(t)
	write(t, w, "INSERT INTO item_labels VALUES ('1', 'old'), ('2', 'gone'), ('3', 'kept'), ('3', 'x-gone'), ('4', 'pair'), ('5', 'pair')")
	var b Batch
	Replace(&b, labelsByItem, []string{"1"}, label{"1", "first"}, label{"1", "second"})
	Replace(&b, labelsByItem, []string{"1"}, label{"1", "last"})
	Replace[label](&b, labelsByItem, []string{"2"})
	Replace[label](&b, &Scope{Table: "item_labels", Key: []string{"item_id"}, Where: "name LIKE 'x-%' OR name = 'pair'"}, []string{"3"})
	pair := &Scope{Table: "item_labels", Key: []string{"item_id", "name"}}
	Replace[label](&b, pair, []string{"4", "pair"})
	Replace[label](&b, pair, []string{"5", "other"})
	b.Exec("UPDATE item_labels SET name = upper(name) WHERE item_id = ?", "6")
	Insert(&b, "item_labels", label{"6", "added"})
	if b.Len() != 2 {
		t.Errorf("Len is %d, want 2", b.Len())
	}
	apply(t, w, &b)
	wantLabels(t, w, "ADDED kept last pair")
}

func TestRowsRoundTrip(t *testing.T) {
	type state string
	type Base struct {
		ID string `db:"id"`
	}
	type row struct {
		Base
		State  state      `db:"state"`
		Author string     `db:"author,null"`
		Count  int        `db:"n"`
		Share  *float64   `db:"share"`
		Open   bool       `db:"open"`
		At     time.Time  `db:"t,null"`
		Closed *time.Time `db:"closed"`
		Tags   []string   `db:"tags"`
	}
	w := newWarehouse(t)
	write(t, w, "CREATE TABLE r (extra INT, tags TEXT[], id TEXT, state TEXT, author TEXT, n BIGINT, share DOUBLE, open BOOL, t TIMESTAMP, closed TIMESTAMP)")
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.FixedZone("east", 7200))
	rows := []row{
		{Base{"a"}, "OPEN", "amber-otter", 1 << 40, new(0.5), true, at, &at, []string{"x", "it's"}},
		{Base: Base{"b"}, State: "nul\x00bad\xff.", Tags: []string{}},
	}
	var b Batch
	Insert(&b, "r", rows...)
	apply(t, w, &b)
	rows[1].State = "nul\uFFFDbad\uFFFD."
	const query = "SELECT * EXCLUDE extra FROM r WHERE id IN (SELECT unnest(?)) ORDER BY id"
	if diff := cmp.Diff(rows, read[row](t, w, query, []string{"a", "b"})); diff != "" {
		t.Error(diff)
	}
	if got := read[row](t, w, query, []string(nil)); len(got) != 0 {
		t.Errorf("an empty list matched %v", got)
	}
	if got := read[int](t, w, "SELECT sum(1) FROM r WHERE coalesce(extra, share) IS NULL AND author IS NULL AND t IS NULL OR t = ? AND state = ?", at, state("OPEN")); got[0] != 2 {
		t.Errorf("matched %d rows, want 2", got[0])
	}
}
