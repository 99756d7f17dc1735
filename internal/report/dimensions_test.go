package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// The pull requests lie on both sides of each limit of size, and GitHub did not count the last. Heron approved them all.
const dimensionFacts = `
INSERT INTO repositories (id, name, url) VALUES ('app', 'acme/app', 'https://hub.invalid/app');
INSERT INTO actors (id, login, kind) SELECT 'U_' || a, a, 'User' FROM unnest(['otter', 'heron', 'lynx']) t(a);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at,
    additions, deletions, changed_files, base_ref, milestone)
  SELECT 'p' || n, 'app', n, 'U_otter', 'MERGED', '2026-03-02', '2026-03-04', '2026-03-04', '2026-03-04',
    lines - lines // 2, lines // 2, if(n = 10, 0, 1), if(n < 3, 'release', 'main'), ['v1.10', 'v1.9', 'V1.9', 'Soon, it''s said'][n]
  FROM unnest([0, 9, 10, 49, 50, 249, 250, 999, 1000, 0]) WITH ORDINALITY t(lines, n);
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) SELECT 'r' || id, id, 'U_heron', 'APPROVED', '2026-03-03' FROM pull_requests;
INSERT INTO issues (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, issue_type, milestone)
  SELECT 'i' || n, 'app', 100 + n, 'U_otter', 'CLOSED', '2026-03-02', '2026-03-03', '2026-03-03', ['Bug', 'Bug', 'Task'][n], ['v1.9'][n] FROM range(1, 5) t(n);
INSERT INTO item_assignees VALUES ('p1', 'U_lynx'), ('p1', 'U_heron'), ('p2', 'U_lynx'), ('i1', 'U_otter');`

func dimensionWarehouse(t *testing.T) *warehouse.Warehouse {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), dimensionFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestFiltersAndGroupsAgree(t *testing.T) {
	w := dimensionWarehouse(t)
	const sizes = "0-to-9 2 | 10-to-49 2 | 50-to-249 2 | 250-to-999 2 | 1000-up 1"
	for _, c := range []struct{ report, measure, dimension, want string }{
		{"throughput", "merged", "size", sizes + " | - 1"},
		{"reviews", "reviews", "size", sizes + " | - 1"},
		{"throughput", "merged", "base", "main 8 | release 2"},
		{"throughput", "merged", "milestone", "Soon, it's said 1 | V1.9 1 | v1.9 1 | v1.10 1 | - 6"},
		{"throughput", "merged", "assignee", "heron 1 | lynx 2 | - 8"},
		{"issues", "opened", "type", "Bug 2 | Task 1 | - 1"},
		{"issues", "opened", "milestone", "v1.9 1 | - 3"},
		{"tasks", "closed", "type", "Bug 2 | Task 1 | - 1"},
		{"tasks", "closed", "assignee", "otter 1 | - 3"},
	} {
		t.Run(c.report+" per "+c.dimension, func(t *testing.T) {
			ask := func(options metric.Options) Request {
				return configured(inMarch(Request{Report: c.report, Options: options}))
			}
			tables := func(requests ...Request) (found []*table.Table) {
				results, err := RunAll(t.Context(), w, requests...)
				if err != nil {
					t.Fatal(err)
				}
				for _, result := range results {
					found = append(found, result.Sections[0].Table)
				}
				return found
			}
			split := tables(ask(metric.Options{Per: c.dimension}), ask(metric.Options{Per: c.dimension, Rows: c.measure}), ask(metric.Options{}))
			if got := spelled(split[0], c.dimension+" "+c.measure); got != c.want {
				t.Fatalf("got %s, want %s", got, c.want)
			}
			groups := split[0].Records()
			var filtered []Request
			var sum int64
			for _, group := range groups {
				sum += group.Get(c.measure).(int64)
				filtered = append(filtered, ask(metric.Options{Filters: metric.Filters{c.dimension: {cmp.Or(group.Text(c.dimension), metric.None)}}}))
			}
			if whole := split[2].Records()[0].Get(c.measure); whole != sum && !metric.Find(c.dimension).Dimension.Overlaps() {
				t.Errorf("the groups add up to %d, and the whole is %v", sum, whole)
			}
			for i, alone := range tables(filtered...) {
				name, count := groups[i].Get(c.dimension), groups[i].Get(c.measure)
				if got := alone.Records()[0].Get(c.measure); got != count {
					t.Errorf("the filter for %v finds %v, and its group has %v", name, got, count)
				}
				listed := slices.DeleteFunc(split[1].Records(), func(row table.Record) bool { return row.Get(c.dimension) != name })
				if int64(len(listed)) != count {
					t.Errorf("%v lists %d rows, and its group has %v", name, len(listed), count)
				}
			}
		})
	}
}

func TestSizeInListsAndSorting(t *testing.T) {
	open := func(size string) Request {
		return Request{Report: "attention", Options: metric.Options{Sort: "number:asc", Filters: metric.Filters{"size": {size}}}}
	}
	expect(t, []expectation{
		{"a list", open("0-to-9"), "number", "11 | 12 | 13"},
		{"a list of none", open("1000-up"), "number", ""},
		{"two lookups", inMarch(Request{Report: "flow", Options: metric.Options{Per: "base,size"}}), "base size merged",
			"main 10-to-49 2 | main 50-to-249 1 | release 10-to-49 1"},
		{"sorted", inMarch(Request{Report: "throughput", Options: metric.Options{Per: "size", Sort: "size:desc"}}), "size merged", "50-to-249 1 | 10-to-49 4 | 0-to-9 0"},
	})
}
