package report

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
)

func TestYearsQuartersAndToday(t *testing.T) {
	merges := func(o metric.Options) Request { return Request{Report: "throughput", Options: o} }
	const columns = "period merged"
	expect(t, []expectation{
		{"years", merges(metric.Options{From: "2025", By: "year"}), columns, "2025-01-01 3 | 2026-01-01 6"},
		{"a quarter", merges(metric.Options{From: "2025-Q4", To: "2025-q4"}), columns, "2025-10-01 3 | 2025-11-01 0 | 2025-12-01 0"},
		{"today", merges(metric.Options{From: "today", To: "Today", By: "day"}), columns, "2026-04-01 0"},
	})
}

func TestSort(t *testing.T) {
	rows := func(sort string, limit, offset int) Request {
		return inMarch(Request{Report: "flow", Options: metric.Options{Rows: "merged", Sort: sort, Limit: limit, Offset: offset}})
	}
	expect(t, []expectation{
		{"the largest first", rows("Additions", 0, 0), "additions", "100 | 30 | 20 | 10"},
		{"the newest first", rows("created_at", 0, 0), "number", "4 | 3 | 2 | 1"},
		{"text from A, and nulls last", rows("author", 0, 0), "author", "heron | otter | otter | -"},
		{"nulls last either way", rows("first_review_hours:asc", 0, 0), "first_review_hours", "1 | 3 | 73 | -"},
		{"a page of the sorted rows", rows("additions", 2, 1), "additions", "30 | 20"},
		{"by a short heading", inMarch(Request{Report: "throughput", Options: metric.Options{Per: "repo", Sort: "added"}}), "additions", "170 | 30 | 0"},
		{"a list", Request{Report: "attention", Options: metric.Options{Sort: "number"}}, "number", "13 | 12 | 11"},
	})
	for want, q := range map[string]Request{
		`"merged"`:       {Report: "flow", Options: metric.Options{Sort: "mergd"}},
		"COLUMN:asc":     {Report: "flow", Options: metric.Options{Sort: "merged:up"}},
		"no column":      {Report: "attention", Options: metric.Options{Sort: ":asc"}},
		"keep one":       {Report: "flow", Options: metric.Options{Sort: "number", Rows: "merged", LargestFirst: true}},
		"does not apply": {Options: metric.Options{Sort: "value"}},
		"2026-Q3":        {Report: "flow", Options: metric.Options{From: "2026-Q5"}},
	} {
		if _, err := Run(t.Context(), fixture, configured(q)); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}

func TestHeadings(t *testing.T) {
	march := func(name string, o metric.Options) Request { return inMarch(Request{Report: name, Options: o}) }
	const days = ", 2026-03-01 to 2026-03-31"
	for want, q := range map[string]Request{
		"Throughput" + days:                               march("throughput", metric.Options{}),
		"Flow" + days + ", bots left out":                 march("flow", metric.Options{}),
		"Flow" + days + ", author ci or otter":            march("flow", metric.Options{Filters: metric.Filters{"author": {"ci", "otter"}}}),
		"Issues" + days + ", bots left out":               march("issues", metric.Options{Filters: metric.Filters{"authors": {"humans"}}}),
		"Reviews" + days + ", bots left out as reviewers": march("reviews", metric.Options{}),
		"Attention, on 2026-04-01, bots left out":         {Report: "attention"},
		"Board, up to 2026-04-01":                         {Report: "board"},

		"Tasks" + days + ", team core, by the author's team":                      march("tasks", metric.Options{Filters: metric.Filters{"team": {"core"}}}),
		"Tasks" + days + ", per team, by the assignee's team":                     march("tasks", metric.Options{Per: "team", TeamOf: "assignee"}),
		"Commits, rows of commits" + days + ", days in Asia/Tokyo (times in UTC)": march("commits", metric.Options{Rows: metric.DefaultRows, TZ: "Asia/Tokyo"}),
		"Releases" + days + ", against 2026-02-01 to 2026-02-28, per repo":        march("releases", metric.Options{Compare: true, Per: "repo"}),
	} {
		if got := answers(t, configured(q))[0].Heading; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
