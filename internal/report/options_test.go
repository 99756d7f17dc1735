package report

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

func TestRanges(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "2025-04-01 2026-04-01"}, {"30d", "", "2026-03-03 2026-04-01"}, {"60d", "30d", "2026-02-01 2026-03-02"},
		{"2024-02", "2024-02", "2024-02-01 2024-02-29"}, {" 2026-03-05 ", "2026-03-05", "2026-03-05 2026-03-05"},
	} {
		r, err := parseRange(c[0], c[1], fixtureNow)
		if got := r.Start.Format(time.DateOnly) + " " + r.LastDay().Format(time.DateOnly); err != nil || got != c[2] {
			t.Errorf("%q: got %s, %v", c, got, err)
		}
	}
}

func TestPeriodsAndClocks(t *testing.T) {
	days := Request{Report: "throughput", From: "2025-10-25", To: "2025-10-27", By: "day"}
	paris := days
	paris.TZ = "Europe/Paris"
	expect(t, []expectation{
		{"UTC", days, "merged", "1 | 1 | 1"},
		{"a day of 25 hours", paris, "merged", "0 | 2 | 1"},
		{"ISO weeks, empty and cut", Request{Report: "flow", From: "2026-01-01", To: "2026-01-11", By: "week"}, "period complete merged median_merge_hours",
			"2025-12-29 false 0 - | 2026-01-05 true 0 -"},
		{"unsynced and running", Request{Report: "throughput", From: "2025-07", To: "2026-06", By: "quarter"}, "period complete merged",
			"2025-07-01 false 0 | 2025-10-01 true 3 | 2026-01-01 true 6 | 2026-04-01 false 0"},
		{"working hours", Request{Report: "flow", To: "2025-10", Rows: DefaultRows, WorkingHours: true}, "merge_hours", "3 | 0 | 0"},
		{"in the team's zone", Request{Report: "flow", Teams: []string{"paris"}, Rows: DefaultRows, WorkingHours: true}, "merge_hours", "2 | 0 | 0"},
		{"elapsed hours again", Request{Report: "flow", Teams: []string{"paris"}, Rows: DefaultRows}, "merge_hours", "67 | 34.5 | 10.5"},
		{"compare", inMarch(Request{Report: "releases", Compare: true}), "measure value previous change complete", "releases 1 0 - true"},
	})
}

func TestCompare(t *testing.T) {
	table := answers(t, configured(inMarch(Request{Report: "throughput", Compare: true})))[0].Sections[0].Table
	const want = "opened 12 1 11 | merged 5 1 4 | closed 6 1 5 | merge_rate 0.833 1 -0.167 |"
	if got := spelled(table, "measure value previous change"); !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want it to start with %s", got, want)
	}
}

func TestAsOf(t *testing.T) {
	then := time.Date(2026, 3, 3, 2, 0, 0, 0, time.UTC)
	expect(t, []expectation{{"up to that second", Request{Report: "throughput", From: "2026-03", AsOf: then}, "opened merged closed complete", "6 2 2 false"}})
	then = time.Date(2026, 1, 25, 0, 0, 0, 0, time.UTC)
	expect(t, []expectation{{"before a reopening", Request{Report: "issues", From: "2026-01", AsOf: then}, "closed backlog median_bug_resolution_days", "1 1 10"}})
}

func TestFilters(t *testing.T) {
	merged := func(q Request) Request {
		q.Report, q.Rows = "throughput", DefaultRows
		return inMarch(q)
	}
	expect(t, []expectation{
		{"glob", merged(Request{Repos: []string{"ACME/l*"}}), "number", "4 | 3 | 5"},
		{"members and repositories", merged(Request{Teams: []string{"core"}}), "number", "2 | 1"},
		{"the organization's team", merged(Request{Teams: []string{"acme/birds"}}), "number", "4"},
		{"author", merged(Request{Authors: []string{"CI[bot]", Nobody}}), "number", "3 | 5"},
		{"label", merged(Request{Labels: []string{"Feature"}}), "number", "1"},
		{"base", merged(Request{Bases: []string{"release"}}), "number", "3"},
		{"bots", merged(Request{AuthorKind: "bots"}), "number", "5"},
		{"a team picks the reviewer", inMarch(Request{Report: "reviews", Teams: []string{"birds"}}), "reviewer reviews", "heron 2"},
		{"no row for the deleted", inMarch(Request{Report: "flow", Per: "author"}), "author merged", "heron 1 | otter 2"},
	})
}

func TestBadRequestsSayWhatToDo(t *testing.T) {
	for want, q := range map[string]Request{
		"flow":            {Report: "flwo"},
		"acme/app":        {Report: "flow", Repos: []string{"acme/ap"}},
		"core":            {Report: "flow", Teams: []string{"cor"}},
		"otter":           {Report: "flow", Authors: []string{"oter"}},
		"feature":         {Report: "flow", Labels: []string{"featur"}},
		"no base branch":  {Report: "flow", Bases: []string{"' OR true --"}},
		"merged":          {Report: "flow", Rows: "mergd"},
		"IANA":            {Report: "flow", TZ: "Mars/Base"},
		"use a day":       {Report: "flow", From: "2026-02-30"},
		"after its end":   {Report: "flow", From: "2026-03", To: "2026-02"},
		"4000 periods":    {Report: "flow", From: "1990", By: "day"},
		"leave out --by":  {Report: "flow", Compare: true, By: "week"},
		"add --per team":  {Report: "flow", WorkingHours: true, Teams: []string{"core", "paris"}},
		"--base does not": {Report: "issues", Bases: []string{"main"}},
	} {
		_, err := Run(t.Context(), fixture, configured(q))
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
