package pages

import (
	"slices"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

const communityRowsShown = 10

var communityHeadlines = []headline{
	{measure: "contributors", title: "Contributors"},
	{measure: "new_contributors", title: "Newcomers"},
	{measure: "answered_in_48h_share", title: "Answered within 48 hours", items: "threads"},
	{measure: "unanswered", title: "Open with no response", isUncompared: true},
}

func communityPage(v *view) error {
	rowsOf := func(measure string) question {
		return question{report: "community", query: params.With(v.filters(), "rows", measure, "by", ""), limit: communityRowsShown}
	}
	answers, err := v.run(
		question{report: "community", query: v.filters()},
		question{report: "community", query: v.filters(), headlines: communityHeadlines},
		rowsOf("unanswered"), rowsOf("new_contributors"), rowsOf("gone_quiet"),
	)
	if err != nil {
		return err
	}
	v.openWith(answers[1])
	periods := answers[0]
	// list also takes the notes that are about its rows alone, since the page has the others.
	list := func(a answer, title, toRest string, columns ...string) *block {
		b := a.topRows(title, toRest, gridOptions{columns: columns, zone: v.zone()})
		for _, note := range a.Notes {
			if !slices.Contains(periods.Notes, note) {
				b.Note = capital(note) + "."
			}
		}
		return b.defined(title, a.Report.Measure(a.query.Get("rows")).Meaning)
	}
	v.add(
		list(answers[2], "Waiting for a response", "All, the longest wait first", "repository", "number", "kind", "title", "author", "state", "waiting_days"),
		periods.timeChart("Contributors and newcomers", Half, chart.Bars, "contributors", "new_contributors", "returned"),
		periods.timeChart("Threads", Half, chart.Bars, "opened", "unanswered"),
		periods.timeChart("Answered within 48 hours", Third, chart.Lines, "answered_in_48h_share"),
		periods.timeChart("Time to a first response", Third, chart.Lines, "median_first_response_hours", "median_newcomer_response_hours"),
		periods.timeChart("Bus factor", Third, chart.Bars, "bus_factor"),
		list(answers[3], "Latest newcomers", "All newcomers", "author", "repository", "number", "title", "state", "created_at", "first_response_hours"),
		list(answers[4], "Regulars who have gone quiet", "All who have gone quiet", "author", "pull_requests", "last_active_at", "repository", "number", "title"),
	)
	hasQuestions := func(row table.Record) bool { return row.Get("questions") != nil && row.Get("questions") != int64(0) }
	if slices.ContainsFunc(periods.table().Records(), hasQuestions) {
		v.add(periods.timeChart("Questions and accepted answers", Full, chart.Bars, "questions", "accepted"))
	}
	return nil
}
