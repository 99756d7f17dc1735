package report

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestGroupsAndTheirRest(t *testing.T) {
	ask := func(report, per string, options metric.Options) Request {
		options.Per = per
		return inMarch(Request{Report: report, Options: options})
	}
	merged := func(name string, values ...string) Request {
		return ask("throughput", "", metric.Options{Rows: "merged", Sort: "number:asc", Filters: metric.Filters{name: values}})
	}
	plain, totals := metric.Options{}, metric.Options{Totals: true}
	expect(t, []expectation{
		{"in no team", ask("throughput", "team", plain), "team merged", "birds 1 | core 2 | paris 0 | - 2"},
		{"with no label", ask("throughput", "label", plain), "label merged", "feature 1 | - 4"},
		{"rows in no team", merged("team", metric.None), "number", "3 | 5"},
		{"rows in one team or none", merged("team", "birds", metric.None), "number", "3 | 4 | 5"},
		{"rows with no label", merged("label", metric.None), "number", "2 | 3 | 4 | 5"},
		{"rows name their group", ask("throughput", "team", metric.Options{Rows: "merged", Sort: "number:asc"}), "team number", "core 1 | core 2 | - 3 | birds 4 | - 5"},
		{"each clock counts once", ask("flow", "team", metric.Options{WorkingHours: true}), "team merged", "birds 1 | core 2 | - 1"},
		{"no team has one clock", ask("flow", "", metric.Options{WorkingHours: true, Filters: metric.Filters{"team": {metric.None}}}), "merged", "1"},
		{"two lists", ask("flow", "team,label", plain), "team label merged", "birds - 1 | core feature 1 | core - 1 | - - 1"},
		{"a quiet repository", ask("releases", "repo", plain), "repository releases", "acme/app 1 | acme/lib 0 | acme/old 0"},
		{"one that is filtered out", ask("releases", "repo", metric.Options{Filters: metric.Filters{"repo": {"lib"}}}), "repository releases", "acme/lib 0"},
		{"one that is not the team's", ask("flow", "repo", metric.Options{Filters: metric.Filters{"team": {"core"}}}), "repository merged", "acme/app 2"},
		{"one that is unread", ask("ci", "repo", plain), "repository runs", ""},
		{"totals", ask("reviews", "", totals), "reviews pull_requests", "4 4"},
		{"totals per group", ask("reviews", "repo", totals), "repository reviews", "acme/app 3 | acme/lib 1 | acme/old 0"},
		{"totals keep the uncredited", ask("commits", "", totals), "commits", "4"},
	})
}

func TestGroupingsThatAreRefused(t *testing.T) {
	for want, options := range map[string]metric.Options{
		"at most two dimensions":  {Per: "repo,team,label"},
		`cannot be "colour"`:      {Per: "repo,colour"},
		"--per job does not":      {Per: "repo,job"},
		"--totals does not apply": {Totals: true},
	} {
		_, err := Run(t.Context(), fixture, configured(Request{Report: "flow", Options: options}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOverlappingGroupsSaySo(t *testing.T) {
	for per, overlaps := range map[string]bool{"repo": false, "author": false, "team": true, "repo,label": true} {
		notice := answers(t, configured(Request{Report: "flow", Options: metric.Options{Per: per}}))[0].Notice
		if strings.Contains(notice, "more than the whole") != overlaps {
			t.Errorf("--per %s says %q", per, notice)
		}
	}
}
