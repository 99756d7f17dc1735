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

func TestAQueryThatIsCastKeepsItsNamesAndOrder(t *testing.T) {
	result, err := seeded(t).UserQuery(t.Context(), "SELECT row(i, ';') AS a, i AS a FROM range(3) t(i) ORDER BY i DESC; -- done; really")
	must(t, err)
	rows, err := json.Marshal(result.Rows)
	must(t, err)
	if string(rows) != `[[[2,";"],2],[[1,";"],1],[[0,";"],0]]` || result.Columns[1].Name != "a" {
		t.Errorf("got %s under %v", rows, result.Columns)
	}
}

func TestListsOfTextComeFromEveryKindOfQuery(t *testing.T) {
	w := seeded(t)
	for _, query := range []string{"SHOW ALL TABLES", "PIVOT item_labels ON name USING list(item_id)", "EXPLAIN SELECT ['a']", "VALUES (['a']);"} {
		if result, err := w.UserQuery(t.Context(), query); err != nil || len(result.Rows) == 0 {
			t.Errorf("%s: got %v, %v", query, result, err)
		}
	}
}

func TestCells(t *testing.T) {
	const id = "00000000-0000-4000-8000-000000000001"
	cases := map[string]string{
		"[1::UTINYINT, NULL]":                            `[1,null]`,
		"18446744073709551615::UBIGINT":                  `18446744073709551615`,
		"0.1::FLOAT":                                     `0.1`,
		"1.25":                                           `1.25`,
		"TIMESTAMPTZ '2026-01-02 03:00:00+02'":           `"2026-01-02T01:00:00Z"`,
		"TIME '03:04:05.5'":                              `"03:04:05.5"`,
		"INTERVAL '14 months 1 day 90 minutes'":          `"1 year 2 months 1 day 01:30:00"`,
		"['" + id + "'::UUID]":                           `["` + id + `"]`,
		`'a\xFF'::BLOB`:                                  `"a\\xff"`,
		`'{"a":1}'::JSON`:                                `"{\"a\":1}"`,
		`'{"z": 12345678901234567891, "a": 1.10}'::JSON`: `"{\"z\":12345678901234567891,\"a\":1.10}"`,
		`['9007199254740993'::JSON, '"a"', 'null']`:      `[9007199254740993,"a",null]`,
		`{'json': '1', 'j': MAP {1: '[9007199254740993]'::JSON}, 'e': 'a'::ENUM('a')}`: `{"json":"1","j":{"1":[9007199254740993]},"e":"a"}`,
		"row(1, 2)": `[1,2]`,
		"[{'a': row(DATE '2026-01-02', row(1.5, NULL))}]":  `[{"a":["2026-01-02",[1.5,null]]}]`,
		"MAP {'z': DATE '2026-01-02', 'a': NULL}":          `{"z":"2026-01-02","a":null}`,
		`[{'z, "y"': 1.5, 'a': {'d': DATE '2026-01-02'}}]`: `[{"z, \"y\"":1.5,"a":{"d":"2026-01-02"}}]`,
	}
	must(t, seeded(t).Read(t.Context(), func(l *Lease) error {
		for expression, want := range cases {
			table, err := l.userTable(t.Context(), "SELECT "+expression)
			must(t, err)
			if got, err := json.Marshal(table.Rows[0][0]); err != nil || string(got) != want {
				t.Errorf("%s: got %s, %v; want %s", expression, got, err, want)
			}
		}
		return nil
	}))
}
