package pages

import (
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

var issueHeadlines = []headline{
	{measure: "opened", title: "Issues opened"},
	{measure: "completed", title: "Issues completed"},
	{measure: "backlog", title: "Open at the range's end"},
	{measure: "median_first_response_hours", title: "Wait for a first response", items: "answered"},
}

func issuesPage(v *view) error {
	ofReleases := params.Pick(v.filters(), filtersOf("releases")...)
	isOfOutsiders := ofReleases.Get("authors") == metric.Outsiders
	if isOfOutsiders {
		ofReleases.Del("authors")
	}
	answers, err := v.run(
		question{report: "issues", query: v.filters()},
		question{report: "releases", query: ofReleases},
		question{report: "issues", query: v.filters(), headlines: issueHeadlines},
	)
	if err != nil {
		return err
	}
	v.openWith(answers[2])
	issues := answers[0]
	bugs := issues.timeChart("Bugs", Third, chart.Bars, "bugs", "bugs_closed")
	if bugs.Chart == nil {
		bugs.Note = "No bugs in this range. If yours have another label, add it to `bug_labels` in the config."
	}
	releases := answers[1].timeChart("Releases", Full, chart.Bars, "releases")
	if isOfOutsiders {
		releases.addNote("These are everyone's releases.")
	}
	v.noteIdleFilters(releases, "releases")
	v.add(
		issues.timeChart("Opened and closed", Half, chart.Bars, "opened", "closed", "completed"),
		issues.timeChart("Backlog", Half, chart.Lines, "backlog"),
		bugs,
		issues.timeChart("Time to close a bug", Third, chart.Lines, "median_bug_resolution_days"),
		issues.timeChart("Time to a first response", Third, chart.Lines, "median_first_response_hours"),
		releases,
	)
	return nil
}
