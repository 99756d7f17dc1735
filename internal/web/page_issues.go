package web

import "github.com/hubtally/hubtally/internal/web/chart"

func issuesPage(v *view) error {
	answers, err := v.run(ask{report: "issues", query: v.filters()}, ask{report: "releases", query: v.filters()})
	if err != nil {
		return err
	}
	issues := answers[0]
	bugs := issues.timeChart("Bugs", third, chart.Bars, "bugs", "bugs_closed")
	if bugs.Chart == nil {
		bugs.Note = "No bugs in this range. If yours have another label, add it to `bug_labels` in the config."
	}
	v.add(
		issues.timeChart("Opened and closed", half, chart.Bars, "opened", "closed"),
		issues.timeChart("Backlog", half, chart.Lines, "backlog"),
		bugs,
		issues.timeChart("Time to close a bug", third, chart.Lines, "median_bug_resolution_days"),
		issues.timeChart("Time to a first response", third, chart.Lines, "median_first_response_hours"),
		answers[1].timeChart("Releases", full, chart.Bars, "releases"),
	)
	return nil
}
