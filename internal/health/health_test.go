package health

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

var now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

const oneRepository = `
	INSERT INTO repositories (id, name, owner_id) VALUES ('R', 'acme/app', 'O');
	INSERT INTO coverage (repository_id, stream, covered_to) VALUES ('R', 'pulls', '2026-03-02 11:00:00');`

// emptyFile spares all but the first test the migrations.
var emptyFile []byte

func emptyWarehouse(t *testing.T) *warehouse.Warehouse {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if emptyFile == nil {
		writeErr := w.Write(t.Context(), func(*warehouse.Lease) error { return nil })
		content, readErr := os.ReadFile(w.Path())
		if err := errors.Join(writeErr, readErr); err != nil {
			t.Fatal(err)
		}
		emptyFile = content
	}
	if err := os.WriteFile(w.Path(), emptyFile, 0o600); err != nil {
		t.Fatal(err)
	}
	return w
}

// assess judges one stream and one table of oneRepository, after some more SQL.
func assess(t *testing.T, stream, table, sql string) (a Assessment) {
	t.Helper()
	w := emptyWarehouse(t)
	err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), oneRepository+sql); err != nil {
			return err
		}
		state, err := Read(t.Context(), w, lease)
		if err == nil {
			a = state.Assess(Scope{Repositories: state.Repositories, Streams: []string{stream}, Tables: []string{table}})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestNotes(t *testing.T) {
	const gap = "INSERT INTO gaps (subject, stream, reason, is_retryable, subject_id, repository_id, missing_from) VALUES "
	const timelineGap = gap + "('acme/app#1', 'pulls', 'fails', false, 'P', 'R', ['events'])"
	for name, c := range map[string]struct{ stream, table, sql, want string }{
		"a timeline that is not read": {"pulls", "reviews", timelineGap, ""},
		"a timeline that is read":     {"pulls", "events", timelineGap, "a gap in acme/app#1 touches this report"},
		"a refused stream": {
			"commits", "commits", gap + "('acme/app', 'commits', 'refused', false, 'R', 'R', [])",
			"the commits of acme/app could not be read; a gap in",
		},
		"a sync from the future": {"pulls", "reviews", "UPDATE coverage SET covered_to = '2199-01-01'", "the data is dated 2199-01-01 00:00 UTC, in the future"},
		"a look back":            {"pulls", "reviews", "UPDATE coverage SET covered_to = '2026-03-03'", ""},
		"a shard":                {"pulls", "reviews", "UPDATE collector SET shard = '1/2'", "this warehouse holds only the repositories of shard 1/2"},
		"a listed owner":         {"pulls", "reviews", "INSERT INTO targets (id, name, kind) VALUES ('O', 'acme', 'Organization')", ""},
		"an owner of which one repository was synced by name": {
			"pulls", "reviews", "INSERT INTO targets (id, name, kind) VALUES ('O', 'acme', 'Organization'), ('R', 'acme/app', 'Repository')",
			"no sync has listed the repositories of acme",
		},
	} {
		got := strings.Join(assess(t, c.stream, c.table, c.sql).Notes(time.Time{}, now, now), "; ")
		if !strings.HasPrefix(got, c.want) || (c.want == "" && got != "") {
			t.Errorf("%s: the notes are %q, want %q", name, got, c.want)
		}
	}
}

func TestAnUnreadPartDoesNotHideTheAge(t *testing.T) {
	a := assess(t, "pulls", "reviews", "INSERT INTO repositories (id, name, owner_id) VALUES ('N', 'acme/new', 'O')")
	later := now.AddDate(0, 0, 30)
	for _, said := range [][]string{a.Notes(time.Time{}, later, later), a.Warnings(later)} {
		if got := strings.Join(said, "; "); !strings.Contains(got, "not finished for acme/new") || !strings.Contains(got, "the data is 30d") {
			t.Errorf("the notes are %q", got)
		}
	}
}

func TestGapsInItemsDoNotBuryAWholeStream(t *testing.T) {
	a := assess(t, "pulls", "reviews", `
		INSERT INTO repositories (id, name) VALUES ('Z', 'acme/zoo');
		INSERT INTO gaps (subject, stream, reason, is_retryable, subject_id, repository_id)
		SELECT 'acme/app#' || range, 'pulls', 'short by ' || range % 20, false, 'P' || range, 'R' FROM range(300)
		UNION ALL SELECT 'acme/zoo', 'pulls', 'refused', false, 'Z', 'Z'`)
	summary := a.GapSummary().Rows
	if len(summary) != 21 || summary[0][0] != "acme/zoo" || a.GapTable().Rows[0][0] != "acme/zoo" {
		t.Errorf("the summary is %v, and the list starts with %v", summary, a.Gaps[0])
	}
}
