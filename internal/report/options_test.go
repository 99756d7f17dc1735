package report

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
)

func TestPeriodsAndClocks(t *testing.T) {
	days := Request{Report: "throughput", Options: metric.Options{From: "2025-10-25", To: "2025-10-27", By: "day"}}
	paris := days
	paris.TZ = "Europe/Paris"
	expect(t, []expectation{
		{"UTC", days, "merged", "1 | 1 | 1"},
		{"a day of 25 hours", paris, "merged", "0 | 2 | 1"},
		{"ISO weeks, empty and cut", Request{Report: "flow", Options: metric.Options{From: "2026-01-01", To: "2026-01-11", By: "week"}}, "period complete merged median_merge_hours",
			"2025-12-29 false 0 - | 2026-01-05 true 0 -"},
		{"unsynced and running", Request{Report: "throughput", Options: metric.Options{From: "2025-07", To: "2026-06", By: "quarter"}}, "period complete merged",
			"2025-07-01 false 0 | 2025-10-01 true 3 | 2026-01-01 true 6 | 2026-04-01 false 0"},
		{"working hours", Request{Report: "flow", Options: metric.Options{To: "2025-10", Rows: metric.DefaultRows, WorkingHours: true}}, "merge_hours", "3 | 0 | 0"},
		{"in the team's zone", Request{Report: "flow", Options: metric.Options{Filters: metric.Filters{"team": {"paris"}}, Rows: metric.DefaultRows, WorkingHours: true}}, "merge_hours", "2 | 0 | 0"},
		{"elapsed hours again", Request{Report: "flow", Options: metric.Options{Filters: metric.Filters{"team": {"paris"}}, Rows: metric.DefaultRows}}, "merge_hours", "67 | 34.5 | 10.5"},
		{"compare", inMarch(Request{Report: "releases", Options: metric.Options{Compare: true}}), "measure value previous change complete", "releases 1 0 - true"},
	})
}

func TestCompare(t *testing.T) {
	table := answers(t, configured(inMarch(Request{Report: "throughput", Options: metric.Options{Compare: true}})))[0].Sections[0].Table
	const want = "opened 12 1 - | merged 5 1 - | closed 6 1 - | merge_rate 0.833 1 - |"
	if got := spelled(table, "measure value previous change"); !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want it to start with %s", got, want)
	}
}

func TestAsOf(t *testing.T) {
	then := time.Date(2026, 3, 3, 2, 0, 0, 0, time.UTC)
	expect(t, []expectation{{"up to that second", Request{Report: "throughput", Options: metric.Options{From: "2026-03", AsOf: then}}, "opened merged closed complete", "6 2 2 false"}})
	then = time.Date(2026, 1, 25, 0, 0, 0, 0, time.UTC)
	expect(t, []expectation{{"before a reopening", Request{Report: "issues", Options: metric.Options{From: "2026-01", AsOf: then}}, "closed backlog median_bug_resolution_days", "1 1 10"}})
}

func TestFilters(t *testing.T) {
	merged := func(q Request) Request {
		q.Report, q.Rows = "throughput", metric.DefaultRows
		return inMarch(q)
	}
	expect(t, []expectation{
		{"glob", merged(Request{Options: metric.Options{Filters: metric.Filters{"repo": {"ACME/l*"}}}}), "number", "4 | 3 | 5"},
		{"members and repositories", merged(Request{Options: metric.Options{Filters: metric.Filters{"team": {"core"}}}}), "number", "2 | 1"},
		{"the organization's team", merged(Request{Options: metric.Options{Filters: metric.Filters{"team": {"acme/birds"}}}}), "number", "4"},
		{"author", merged(Request{Options: metric.Options{Filters: metric.Filters{"author": {"CI[bot]", metric.Nobody}}}}), "number", "3 | 5"},
		{"label", merged(Request{Options: metric.Options{Filters: metric.Filters{"label": {"Feature"}}}}), "number", "1"},
		{"base", merged(Request{Options: metric.Options{Filters: metric.Filters{"base": {"release"}}}}), "number", "3"},
		{"bots", merged(Request{Options: metric.Options{Filters: metric.Filters{"authors": {"bots"}}}}), "number", "5"},
		{"a team picks the reviewer", inMarch(Request{Report: "reviews", Options: metric.Options{Filters: metric.Filters{"team": {"birds"}}}}), "reviewer reviews", "heron 2"},
		{"the deleted come last", inMarch(Request{Report: "flow", Options: metric.Options{Per: "author"}}), "author merged", "heron 1 | otter 2 | - 1"},
	})
}

func TestBadRequestsSayWhatToDo(t *testing.T) {
	for want, q := range map[string]Request{
		"flow":            {Report: "flwo"},
		"acme/app":        {Report: "flow", Options: metric.Options{Filters: metric.Filters{"repo": {"acme/ap"}}}},
		"core":            {Report: "flow", Options: metric.Options{Filters: metric.Filters{"team": {"cor"}}}},
		"otter":           {Report: "flow", Options: metric.Options{Filters: metric.Filters{"author": {"oter"}}}},
		"feature":         {Report: "flow", Options: metric.Options{Filters: metric.Filters{"label": {"featur"}}}},
		"no base branch":  {Report: "flow", Options: metric.Options{Filters: metric.Filters{"base": {"' OR true --"}}}},
		"merged":          {Report: "flow", Options: metric.Options{Rows: "mergd"}},
		"IANA":            {Report: "flow", Options: metric.Options{TZ: "Mars/Base"}},
		"use a day":       {Report: "flow", Options: metric.Options{From: "2026-02-30"}},
		"after its end":   {Report: "flow", Options: metric.Options{From: "2026-03", To: "2026-02"}},
		"4000 periods":    {Report: "flow", Options: metric.Options{From: "1990", By: "day"}},
		"leave out --by":  {Report: "flow", Options: metric.Options{Compare: true, By: "week"}},
		"add --per team":  {Report: "flow", Options: metric.Options{Filters: metric.Filters{"team": {"core", "paris"}}, WorkingHours: true}},
		"--base does not": {Report: "issues", Options: metric.Options{Filters: metric.Filters{"base": {"main"}}}},
	} {
		_, err := Run(t.Context(), fixture, configured(q))
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
