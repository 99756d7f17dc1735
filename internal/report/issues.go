package report

import (
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var (
	openedIssues   = &metric.Source{Model: metric.Issues, Time: "created_at"}
	closedIssues   = &metric.Source{Model: metric.Issues, Time: "closed_at"}
	backlogChanges = &metric.Source{Model: metric.Backlog, Time: "changed_at"}

	bugsOpened = &metric.Measure{Name: "bugs", Aggregate: metric.Count, Source: openedIssues, Where: "is_bug", Meaning: "Bugs among those opened"}
	bugsClosed = &metric.Measure{Name: "bugs_closed", Aggregate: metric.Count, Source: openedIssues, Where: "is_bug AND closed_at IS NOT NULL",
		SettlesLate: true, Label: "bugs closed", Detail: metric.Fine, Meaning: "Those bugs that are closed, however late"}
)

var issues = &Report{
	Name: "issues", Summary: "Issues opened and closed, the backlog, bugs and first responses", defaultRows: "opened",
	accepts: []string{"working-hours"}, configNotes: (*metric.Query).BugLabelNotes,
	Measures: []*metric.Measure{
		{Name: "opened", Aggregate: metric.Count, Source: openedIssues, Meaning: "Issues opened"},
		{Name: "closed", Aggregate: metric.Count, Source: closedIssues, Meaning: "Issues that are closed, for any reason, by their last close"},
		{Name: "backlog", Aggregate: metric.Running, Source: backlogChanges, Value: "delta", Better: metric.Lower, Meaning: "Issues open at the period's end"},
		bugsOpened,
		bugsClosed,
		{Name: "bugs_closed_share", Aggregate: metric.Ratio, Part: bugsClosed, Whole: bugsOpened, Unit: table.Share,
			Better: metric.Higher, SettlesLate: true,
			Label: "of them closed", Detail: metric.Usual, Meaning: "Bugs that are closed, for any reason, as a share of those opened"},
		{Name: "median_bug_resolution_days", Aggregate: metric.Median, Source: openedIssues, Value: "resolution_days", Where: "is_bug",
			Better: metric.Lower, SettlesLate: true,
			Unit: table.Days, Label: "to fix", Detail: metric.Usual, Meaning: "Median time from a bug's creation to its close, over the completed ones"},
		{Name: "median_first_response_hours", Aggregate: metric.Median, Source: openedIssues, Value: "first_response_hours", Unit: table.Hours,
			Better: metric.Lower, SettlesLate: true, Label: "response", Meaning: "Median time to the first comment by a human other than the author"},
		{Name: "unanswered", Aggregate: metric.Count, Source: openedIssues, Where: "first_response_at IS NULL",
			Better: metric.Lower, SettlesLate: true, Detail: metric.Extra, Meaning: "Those opened that have no such comment"},
		completedOf(closedIssues),
	},
}

func completedOf(closed *metric.Source) *metric.Measure {
	return &metric.Measure{Name: "completed", Aggregate: metric.Count, Source: closed, Where: "is_completed", Better: metric.Higher,
		Meaning: "Issues that are closed, but not as not planned or as a duplicate"}
}
