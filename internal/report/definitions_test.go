package report

import (
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
)

func TestDefinitions(t *testing.T) {
	march := func(name string) Request { return inMarch(Request{Report: name}) }
	expect(t, []expectation{
		{"throughput", march("throughput"), "opened merged closed merge_rate additions median_additions median_days_to_merge median_reviews authors new_authors",
			"12 5 6 0.833 200 30 0.417 1 3 -"},
		{"deleted reviewer, draft on the way, review after the merge, dismissal, born a draft", inMarch(Request{Report: "flow", Options: metric.Options{Rows: metric.DefaultRows}}),
			"number coding_hours draft_hours first_review_hours review_hours approval_wait_hours merge_hours",
			"2 0 0 73 95 - 168 | 1 5 48 1 3 3 52 | 4 - 3 3 4 4 10 | 3 - - - - - 2"},
		{"flow", march("flow"), "merged reviewed review_coverage reviewers median_first_review_hours median_approval_wait_hours median_merge_hours p90_merge_hours",
			"4 3 0.75 1 3 3.5 31 133.2"},
		{"clock", inMarch(Request{Report: "flow", Options: metric.Options{Clock: "opened"}}), "median_first_review_hours", "49"},
		{"reviews", march("reviews"), "reviewer reviews approvals changes_requested comments review_comments pull_requests median_response_hours",
			"heron 2 1 0 1 1 2 1 | lynx 2 1 1 0 0 2 -"},
		{"bots", march("bots"), "bot reviews approvals comments pull_requests opened", "ci 2 1 0 2 2"},
		{"issues with holes in their events", Request{Report: "issues", Options: metric.Options{Filters: metric.Filters{"repo": {"app"}}, From: "2026-01", To: "2026-03"}},
			"opened closed backlog bugs bugs_closed_share median_bug_resolution_days median_first_response_hours unanswered",
			"2 0 1 1 1 60 6 1 | 0 0 1 0 - - - 0 | 0 1 1 0 - - - 0"},
		{"bug labels", inMarch(Request{Report: "issues", Options: metric.Options{Rows: "bugs"}}), "number", "203 | 202 | 201"},
		{"releases", march("releases"), "releases", "1"},
		{"a link beats an address, and a shared one credits nobody", march("commits"), "author commits", "- 2 | heron 1 | otter 1"},
		{"attention", Request{Report: "attention"}, "number age_days idle_days reasons priority waiting_for",
			"11 20 20 [unreviewed stale aging] 72 [lynx] | 13 14 14 [draft_stale] 35 [lynx] | 12 3 1 [changes_requested] 10.5 [heron]"},
		{"reason", Request{Report: "attention", Options: metric.Options{Filters: metric.Filters{"reason": {"stale"}}}}, "number", "11"},
		{"person", inMarch(Request{Report: "person", Argument: "Otter"}), "opened merged commits reviews reviewed_by", "3 2 1 0 [heron]"},
		{"too little data", Request{Report: "signals"}, "grade", "- | - | - | - | - | ok | ok | - | - | - | -"},
	})
}

func TestThresholdsAndBugLabelsComeFromTheConfig(t *testing.T) {
	expect(t, []expectation{
		{"signals", Request{Report: "signals"}, "signal value grade",
			"first_review_hours 3 ok | merge_hours 31 bad | review_coverage 0.75 warn | throughput_drop 0 - | top_reviewer_share 0.5 warn | " +
				"stale_pull_requests 2 ok | unreviewed_pull_requests 1 ok | one_person_repositories 1 ok | lead_hours - - | change_failure_rate - - | recovery_hours - -"},
		{"bug labels", inMarch(Request{Report: "issues", Options: metric.Options{Rows: "bugs"}}), "number", "204"},
	}, func(p *config.Project) {
		p.BugLabels, p.Attention.StaleDays = []string{"DEBUG", "bug"}, 1
		p.Signals.MinItems, p.Signals.MergeHours = 3, config.Grades{Warn: 10, Bad: 31}
		p.Signals.OnePersonCommits, p.Signals.OnePersonShare = 4, 25
	})
}

func TestConfiguredBotsReviewNothing(t *testing.T) {
	cases := []expectation{{"flow", inMarch(Request{Report: "flow"}), "merged reviewed", "3 0"}}
	expect(t, cases, func(p *config.Project) { p.Bots.Logins = []string{"HER*[bot]"} })
	expect(t, cases, func(p *config.Project) { p.Bots.Teams = []string{"acme/birds"} })
}
