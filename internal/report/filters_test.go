package report

import (
	"path/filepath"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Otter opened four issues and heron one, and all are closed. The board has the first, the fourth and a draft.
const assignedFacts = `
INSERT INTO repositories (id, name, url) VALUES ('app', 'acme/app', 'https://hub.invalid/app');
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron', 'lynx']) t(a);
INSERT INTO teams (id, org, slug) VALUES ('T', 'acme', 'empty');
INSERT INTO issues (id, repository_id, number, author_id, state, created_at, updated_at, closed_at)
  SELECT 'i' || n, 'app', n, if(n = 5, 'heron', 'otter'), 'CLOSED', '2026-03-02', '2026-03-03', '2026-03-03' FROM range(1, 6) t(n);
INSERT INTO item_assignees VALUES ('i1', 'lynx'), ('i2', 'lynx'), ('i2', 'heron'), ('i2', 'otter'), ('i3', 'lynx');
INSERT INTO item_labels VALUES ('i1', 'bug'), ('i2', 'bug'), ('i2', 'BUG'), ('i3', 'Bug'), ('i1', 'Été'), ('i4', 'été'), ('i4', 'it''s');
INSERT INTO boards (id, owner, number, title) VALUES ('B', 'acme', 1, 'Plan');
INSERT INTO cards (id, board_id, item_id, title, created_at) VALUES
  ('c1', 'B', 'i1', NULL, '2026-03-02'), ('c4', 'B', 'i4', NULL, '2026-03-02'), ('c0', 'B', NULL, 'A draft', '2026-03-02');`

func TestAssigneesAndLabels(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), assignedFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	ask := func(report string, options metric.Options) Request {
		return inMarch(Request{Report: report, Options: options})
	}
	opened := func(filters metric.Filters) Request {
		return ask("issues", metric.Options{Rows: "opened", Filters: filters})
	}
	cards := func(filters metric.Filters) Request {
		return ask("board", metric.Options{Rows: "cards", Filters: filters})
	}
	for _, c := range []expectation{
		{"two assignees", opened(metric.Filters{"assignee": {"LYNX", "heron"}}), "number", "1 | 2 | 3"},
		{"unassigned", opened(metric.Filters{"assignee": {metric.Nobody, "heron"}}), "number", "2 | 4 | 5"},
		{"excluded in any case", opened(metric.Filters{"exclude-label": {"bUg", "it's"}}), "number", "5"},
		{"exclusion wins", opened(metric.Filters{"label": {"bug"}, "exclude-label": {"été"}}), "number", "2 | 3"},
		{"a draft has no label", cards(metric.Filters{"exclude-label": {"été"}}), "title", "A draft"},
		{"a draft's assignees are unknown", cards(metric.Filters{"assignee": {metric.Nobody}}), "item", "acme/app#4"},
		{"labels' case", ask("issues", metric.Options{Per: "label"}), "label opened", "bug 3 | it's 1 | Été 2 | - 1"},
		{"authors' teams", ask("tasks", metric.Options{Per: "team"}), "team closed", "core 5"},
		{"assignees' teams", ask("tasks", metric.Options{Per: "team", TeamOf: "assignee"}), "team closed", "core 1 | paris 3 | - 2"},
		{"one team", ask("tasks", metric.Options{Filters: metric.Filters{"team": {"paris"}}, TeamOf: "Assignee"}), "closed", "3"},
	} {
		result, err := Run(t.Context(), w, configured(c.request))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := spelled(result.Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
