package report

import (
	"path/filepath"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const oddFacts = `
INSERT INTO repositories (id, name, is_archived) VALUES ('app', 'acme/app', false);
INSERT INTO pull_requests (id, repository_id, number, state, created_at, updated_at, merged_at, additions, deletions, changed_files, is_draft) VALUES
  ('huge', 'app', 1, 'MERGED', '2026-03-01', '2026-03-02', '2026-03-02', 0, 0, 0, false),
  ('small', 'app', 2, 'MERGED', '2026-03-01', '2026-03-02', '2026-03-02', 10, 0, 1, false),
  ('closed', 'app', 3, 'CLOSED', '2026-03-01', '2026-04-01', NULL, 1, 0, 1, false),
  ('open', 'app', 4, 'OPEN', '2026-03-01', '2026-03-01', NULL, 0, 0, 0, false);
INSERT INTO issues (id, repository_id, number, state, created_at, updated_at) VALUES ('issue', 'app', 5, 'CLOSED', '2026-03-01', '2026-04-01');
INSERT INTO events (id, item_id, type, created_at, position) SELECT i, i, 'ClosedEvent', '2026-03-05', 1 FROM unnest(['closed', 'issue']) t(i);`

func TestAMissingSizeIsNullAndAMissingCloseIsTheEvents(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "odd.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), oddFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []expectation{
		{request: inMarch(Request{Report: "throughput"}), columns: "merged closed median_additions", want: "2 3 10"},
		{request: inMarch(Request{Report: "issues"}), columns: "closed", want: "1"},
		{request: Request{Report: "attention"}, columns: "number size", want: "4 -"},
	} {
		result, err := Run(t.Context(), w, configured(c.request))
		if err != nil {
			t.Fatal(err)
		}
		if got := spelled(result.Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s: %s are %s, want %s", c.request.Report, c.columns, got, c.want)
		}
	}
}
