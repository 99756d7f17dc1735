package report

import (
	"github.com/hubtally/hubtally/internal/table"
)

var (
	issueModel = &model{
		name: "issue_flow", streams: []string{"issues"}, hasLabels: true,
		rows: []string{"repository", "number", "title", "author", "is_bug", "created_at", "first_response_at", "closed_at", "first_response_hours", "resolution_days", "url"},
	}
	backlogModel = &model{
		name: "backlog_changes", streams: []string{"issues"}, hasLabels: true,
		rows: []string{"repository", "number", "title", "author", "created_at", "url"},
	}

	openedIssues   = &source{model: issueModel, time: "created_at"}
	closedIssues   = &source{model: issueModel, time: "closed_at"}
	backlogChanges = &source{model: backlogModel, time: "changed_at"}

	bugsOpened = openedIssues.counting("bugs", "bugs", essential, "is_bug", "Bugs among those opened")
	bugsClosed = openedIssues.counting("bugs_closed", "bugs closed", fine, "is_bug AND closed_at IS NOT NULL", "Those bugs that are closed, however late")
)

var issues = &Report{
	Name: "issues", Summary: "Issues opened and closed, the backlog, bugs and first responses", defaultRows: "opened",
	accepts: []string{workingHoursOption},
	Measures: []*Measure{
		openedIssues.counting("opened", "opened", essential, "", "Issues opened"),
		closedIssues.counting("closed", "closed", essential, "", "Issues that are closed, for any reason, by their last close"),
		backlogChanges.taking(running, "delta", column("backlog", "backlog", table.Count, essential, "Issues open at the period's end")),
		bugsOpened,
		bugsClosed,
		share("bugs_closed_share", "fixed", usual, bugsClosed, bugsOpened, "Closed bugs, as a share of those opened"),
		openedIssues.taking(median, "resolution_days",
			column("median_bug_resolution_days", "to fix", table.Days, usual, "Median time from a bug's creation to its close")).when("is_bug"),
		openedIssues.taking(median, "first_response_hours",
			column("median_first_response_hours", "response", table.Hours, essential, "Median time to the first comment by a human other than the author")),
		openedIssues.counting("unanswered", "unanswered", extra, "first_response_at IS NULL", "Those opened that have no such comment"),
	},
}
