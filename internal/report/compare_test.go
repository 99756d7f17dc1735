package report

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// historyFacts has a repository that is stored whole, one that is younger than its --since, and one that is cut at 2025-05-01.
// Each row of batches is so many pull requests that were closed on one day.
const historyFacts = `
INSERT INTO repositories (id, name, created_at) VALUES
  ('whole', 'acme/whole', '2020-01-01'), ('young', 'acme/young', '2026-01-10'), ('cut', 'acme/cut', '2020-01-01');
INSERT INTO coverage VALUES ('whole', 'pulls', NULL, '2026-07-01', true), ('young', 'pulls', '2026-01-01', '2026-07-01', true),
  ('cut', 'pulls', '2025-05-01', '2026-07-01', true);
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron']) t(a);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, additions, deletions, is_draft)
SELECT uuid()::VARCHAR, repo, row_number() OVER (), who, state, day - INTERVAL 1 HOUR, day, day, if(state = 'MERGED', day, NULL), 10, 0, false
FROM (VALUES
  ('whole', 'otter', 'MERGED', TIMESTAMP '2026-04-15 12:00', 40), ('whole', 'otter', 'MERGED', '2026-05-01 12:00', 7),
  ('whole', 'otter', 'MERGED', '2026-05-15 12:00', 40), ('whole', 'otter', 'CLOSED', '2026-05-15 12:00', 10),
  ('whole', 'otter', 'MERGED', '2026-06-15 12:00', 39), ('whole', 'otter', 'CLOSED', '2026-06-15 12:00', 26),
  ('young', 'otter', 'MERGED', '2026-04-15 12:00', 4), ('young', 'otter', 'MERGED', '2026-05-15 12:00', 5), ('young', 'otter', 'MERGED', '2026-06-15 12:00', 1),
  ('cut', 'otter', 'MERGED', '2025-05-15 12:00', 5), ('cut', 'heron', 'MERGED', '2026-05-15 12:00', 1)
) batches(repo, who, state, day, size), range(size);`

// historyAsker answers requests from historyFacts and any further SQL, on the last day of a month of 30 days.
func historyAsker(t *testing.T, further string) func(report, repo string, options metric.Options) *Result {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "history.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), historyFacts+further); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	return func(report, repo string, options metric.Options) *Result {
		t.Helper()
		filters := metric.Filters{"repo": {repo}}
		maps.Copy(filters, options.Filters)
		options.Filters = filters
		request := configured(Request{Report: report, Options: options})
		request.Now, request.Project.Teams = time.Date(2026, 6, 30, 12, 0, 0, 0, time.UTC), nil
		result, err := Run(t.Context(), w, request)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// hasRows checks that a result's first table has each of these rows.
func hasRows(t *testing.T, result *Result, columns string, rows ...string) {
	t.Helper()
	got := spelled(result.Sections[0].Table, columns)
	for _, row := range rows {
		if !strings.Contains("| "+got+" |", "| "+row+" |") {
			t.Errorf("%s: %s\n got %s\nwant %s", result.Heading, columns, got, row)
		}
	}
}

func TestNewAuthorsNeedAHistory(t *testing.T) {
	ask := historyAsker(t, "")
	spring := metric.Options{From: "2026-04", To: "2026-05"}
	hasRows(t, ask("throughput", "whole", spring), "new_authors", "1 | 0")
	hasRows(t, ask("throughput", "young", spring), "new_authors", "1 | 0")
	hasRows(t, ask("throughput", "*", spring), "new_authors", "- | 1")
	spring.Per = "repo"
	hasRows(t, ask("throughput", "*", spring), "repository new_authors", "acme/cut - | acme/cut 1", "acme/whole 1 | acme/whole 0")
	hasRows(t, ask("throughput", "cut", metric.Options{From: "2026-05", To: "2026-05", Compare: true}), "measure value previous", "new_authors 1 -")

	listed := ask("throughput", "cut", metric.Options{From: "2025-05", Rows: "new_authors"})
	if got := spelled(listed.Sections[0].Table, "author"); got != "heron" || !strings.Contains(listed.Notice, "unknown before 2026-05-01") {
		t.Errorf("the new authors are %s, with the notice %q", got, listed.Notice)
	}
	unread := historyAsker(t, "DELETE FROM coverage WHERE repository_id = 'young'")
	hasRows(t, unread("throughput", "young", metric.Options{From: "2026-04", To: "2026-05"}), "new_authors", "- | -")
}

func TestAChangeNeedsFiveItemsAndAStoredRange(t *testing.T) {
	ask := historyAsker(t, "")
	const columns = "measure change change_points"
	hasRows(t, ask("throughput", "young", metric.Options{From: "2026-05", To: "2026-05", Compare: true}), columns, "merged - -", "additions - -")
	hasRows(t, ask("throughput", "young", metric.Options{From: "2026-06", Compare: true}), columns,
		"merged -0.8 -", "additions -0.8 -", "median_additions - -", "merge_rate - -")
	hasRows(t, ask("throughput", "cut", metric.Options{From: "2025-07", Compare: true}), "measure previous change", "merged 5 -")

	lagging := historyAsker(t, "UPDATE coverage SET covered_to = '2026-06-20'")
	hasRows(t, lagging("throughput", "whole", metric.Options{From: "30d", Compare: true}), "measure value change", "merged 39 -")

	shares := ask("throughput", "whole", metric.Options{From: "30d", Compare: true})
	hasRows(t, shares, columns, "merge_rate -0.25 -20", "median_additions 0 -")
	worded, _ := render.Printer{Format: render.Table}.ForPeople(shares.Sections[0].Table)
	if got := spelled(worded, "measure change"); !strings.Contains(got, "merge_rate -20 pts") || worded.Index("change_points") >= 0 {
		t.Errorf("people read %s", got)
	}
}

func TestThirtyDaysAreComparedWithThirtyDays(t *testing.T) {
	ask := historyAsker(t, "")
	const columns = "measure value previous"
	hasRows(t, ask("throughput", "whole", metric.Options{From: "30D", Compare: true}), columns, "merged 39 40")
	hasRows(t, ask("throughput", "whole", metric.Options{From: "2026-06", Compare: true}), columns, "merged 39 47")
	hasRows(t, ask("", "whole", metric.Options{}), columns, "pull_requests_merged 39 40")
	hasRows(t, ask("signals", "whole", metric.Options{}), "signal value previous trend", "throughput_drop 0.025 0.149 steady")
	hasRows(t, ask("signals", "young", metric.Options{}), "signal trend", "throughput_drop worse")
}

func TestTheOverviewTakesARange(t *testing.T) {
	ask := historyAsker(t, "")
	may := ask("", "whole", metric.Options{From: "2026-05", To: "2026-05"})
	hasRows(t, may, "measure value previous", "pull_requests_merged 47 40")
	graded := spelled(may.Sections[1].Table, "signal trend note")
	for _, want := range []string{"throughput_drop better 47 merged, after 40", "stale_pull_requests - known only for the present"} {
		if !strings.Contains(graded, want) {
			t.Errorf("the signals of May lack %q: %s", want, graded)
		}
	}
	hasRows(t, ask("", "whole", metric.Options{To: "2026-05"}), "measure value previous", "pull_requests_merged 40 47")
}

func TestAComparisonSortsByAMeasure(t *testing.T) {
	ask := historyAsker(t, "")
	for sort, want := range map[string]string{
		"merged":     "acme/whole 47 | acme/young 5 | acme/cut 1",
		"added:asc":  "acme/cut 1 | acme/young 5 | acme/whole 47",
		"merge_rate": "acme/cut 1 | acme/young 5 | acme/whole 47",
	} {
		rows := ask("throughput", "*", metric.Options{From: "2026-05", To: "2026-05", Per: "repo", Compare: true, Sort: sort}).Sections[0].Table
		merged := rows.Where(func(row table.Record) bool { return row.Text("measure") == "merged" })
		if got := spelled(merged, "repository value"); got != want {
			t.Errorf("by %s: got %s, want %s", sort, got, want)
		}
	}
}

func TestATrendFollowsTheMeasureOrSaysWhyThereIsNone(t *testing.T) {
	ask := historyAsker(t, "")
	const columns = "measure trend note"
	may, june := metric.Options{From: "2026-05", To: "2026-05", Compare: true}, metric.Options{From: "2026-06", To: "2026-06", Compare: true}
	hasRows(t, ask("throughput", "whole", may), columns, "merged better -", "opened - -", "median_days_to_merge steady -")
	hasRows(t, ask("throughput", "whole", june), columns, "merged worse -")
	hasRows(t, ask("throughput", "young", may), columns, "merged - "+tooFew)
	hasRows(t, ask("throughput", "cut", metric.Options{From: "2025-07", Compare: true}), columns, "merged - "+earlierNotSynced)

	lagging := historyAsker(t, "UPDATE coverage SET covered_to = '2026-06-20'")
	hasRows(t, lagging("throughput", "whole", june), columns, "merged - "+notSynced)

	midday := metric.Options{From: "2026-05-02", To: "2026-05-15", Compare: true, AsOf: time.Date(2026, 5, 15, 1, 0, 0, 0, time.UTC)}
	hasRows(t, ask("throughput", "whole", midday), columns, "merged - "+endIsMissing)

	twoMore := historyAsker(t, "DELETE FROM pull_requests WHERE repository_id = 'whole' AND number IN "+
		"(SELECT number FROM pull_requests WHERE merged_at = '2026-05-15 12:00' AND repository_id = 'whole' LIMIT 31)")
	hasRows(t, twoMore("throughput", "whole", metric.Options{From: "2026-05-02", To: "2026-05-15", Compare: true}), "measure value previous trend", "merged 9 7 steady")

	byBots := historyAsker(t, "UPDATE actors SET kind = 'Bot'")
	may.Filters = metric.Filters{"authors": {"bots"}}
	hasRows(t, byBots("throughput", "whole", may), "measure value trend", "merged 47 -")
}
