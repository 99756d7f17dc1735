package report

import (
	"github.com/hubtally/hubtally/internal/table"
)

const staleTaskAge = 14 * day

var (
	taskModel = &model{
		name: "task_flow", streams: []string{"issues", "boards"}, hasLabels: true, hasBoard: true, isCostly: true,
		rows: []string{
			"repository", "number", "title", "author", "created_at", "started_at", "moved_at", "closed_at", "was_reopened",
			"pickup_hours", "dev_hours", "resolution_days", "url",
		},
	}

	closedTasks     = &source{model: taskModel, time: "closed_at"}
	everClosedTasks = &source{model: taskModel, time: "last_closed_at"}
	staleTasks      = &source{model: taskModel, time: "moved_at", where: "is_unfinished", olderThan: staleTaskAge}

	meanDev  = closedTasks.taking(mean, "dev_hours", column("mean_dev_hours", "mean dev", table.Hours, fine, "Mean time in progress, over issues with any"))
	meanLead = closedTasks.taking(mean, "resolution_days * 24",
		column("mean_lead_hours", "mean lead", table.Hours, fine, "Mean time from creation to the close, over those issues")).when("dev_hours IS NOT NULL")
	tasksEverClosed = everClosedTasks.counting("ever_closed", "ever closed", fine, "", "Issues by their last close, with those that are open again")
	tasksReopened   = everClosedTasks.counting("reopened", "reopened", fine, "was_reopened", "Those that were reopened within 14 days of a close")
)

var tasks = &Report{
	Name: "tasks", Summary: "How long issues wait, are worked on and take to close", defaultRows: "closed",
	accepts: []string{boardOption, workingHoursOption},
	Measures: []*Measure{
		closedTasks.counting("closed", "closed", essential, "", "Issues that are closed, with or without a card, by their last close"),
		closedTasks.taking(median, "dev_hours", column("median_dev_hours", "dev", table.Hours, essential, "Median time in in_progress columns up to the close")),
		closedTasks.taking(median, "pickup_hours", column("median_pickup_hours", "pickup", table.Hours, usual, "Median time from creation to the first such column")),
		closedTasks.taking(median, "resolution_days", column("median_resolution_days", "to close", table.Days, essential, "Median time from creation to the close")),
		share("flow_efficiency", "efficiency", usual, meanDev, meanLead, "Time in progress, as a share of the time from creation to the close"),
		share("reopen_rate", "reopens", usual, tasksReopened, tasksEverClosed, "Share of issues that were reopened within 14 days of a close"),
		staleTasks.counting("stale_in_progress", "stale", essential, "", "Open issues whose last move is over 14 days old and was not into a done column"),
		meanDev, meanLead, tasksEverClosed, tasksReopened,
	},
}
