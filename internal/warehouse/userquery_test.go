package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestUserQueryReads(t *testing.T) {
	w := seeded(t)
	for _, query := range []string{
		"\uFEFF-- why; not\r\nselect ';', $a$;'$a$, e'\\';' AS \";\" /* ; /* ; */ ; */ ;\r\n -- end",
		"FROM item_labels", "DESCRIBE item_labels", "SUMMARIZE item_labels", "SHOW TABLES", "(SELECT 1)",
		"PIVOT item_labels ON name USING count(*)", "EXPLAIN ANALYZE FROM item_labels", "EXPLAIN (FORMAT json) SELECT 1",
	} {
		if table, err := w.UserQuery(t.Context(), query); err != nil || len(table.Rows) == 0 {
			t.Errorf("%q: %v, %v", query, table, err)
		}
	}
}

func TestUserQueryRefuses(t *testing.T) {
	w := seeded(t)
	other := filepath.Join(t.TempDir(), "other.csv")
	must(t, os.WriteFile(other, []byte("a\n1\n"), 0o600))
	for _, query := range []string{
		"DELETE FROM item_labels", "WITH x AS (SELECT 1) DELETE FROM item_labels", "SELECT 1; SELECT 2", "CREATE TEMP TABLE t (n INT)",
		"COPY item_labels TO " + QuoteText(other), "EXPLAIN ANALYZE COPY item_labels TO " + QuoteText(other),
		"ATTACH ':memory:' AS m", "SET threads = 1", "FROM read_text(" + QuoteText(other) + ")", "FROM " + QuoteText(other),
	} {
		if _, err := w.UserQuery(t.Context(), query); !errors.Is(err, ErrNotReadOnly) {
			t.Errorf("%q: got %v", query, err)
		}
	}
	wantError(t, checkUserQuery("INSTALL spatial"), "does not run INSTALL")
	wantError(t, checkUserQuery("selec 1"), "syntax error")
	wantError(t, checkUserQuery(" ; -- nothing"), "empty")
	wantLabels(t, w, "bug")

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := w.UserQuery(ctx, "SELECT sum(hash(i)) FROM range(100000000000000) t(i)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}

func TestCells(t *testing.T) {
	const id = "00000000-0000-4000-8000-000000000001"
	cases := map[string]string{
		"[1::UTINYINT, NULL]":                              `[1,null]`,
		"18446744073709551615::UBIGINT":                    `18446744073709551615`,
		"0.1::FLOAT":                                       `0.1`,
		"1.25":                                             `1.25`,
		"TIMESTAMPTZ '2026-01-02 03:00:00+02'":             `"2026-01-02T01:00:00Z"`,
		"TIME '03:04:05.5'":                                `"03:04:05.5"`,
		"INTERVAL '14 months 1 day 90 minutes'":            `"1 year 2 months 1 day 01:30:00"`,
		"['" + id + "'::UUID]":                             `["` + id + `"]`,
		`'a\xFF'::BLOB`:                                    `"a\\xff"`,
		`'{"a":1}'::JSON`:                                  `"{\"a\":1}"`,
		"MAP {'z': DATE '2026-01-02', 'a': NULL}":          `{"z":"2026-01-02","a":null}`,
		`[{'z, "y"': 1.5, 'a': {'d': DATE '2026-01-02'}}]`: `[{"z, \"y\"":1.5,"a":{"d":"2026-01-02"}}]`,
	}
	must(t, seeded(t).Read(t.Context(), func(l *Lease) error {
		for expression, want := range cases {
			table, err := l.Table(t.Context(), "SELECT "+expression)
			must(t, err)
			if got, err := json.Marshal(table.Rows[0][0]); err != nil || string(got) != want {
				t.Errorf("%s: got %s, %v; want %s", expression, got, err, want)
			}
		}
		return nil
	}))
}
