package report

import (
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

var (
	closedTasks     = &metric.Source{Model: metric.Tasks, Time: "closed_at"}
	everClosedTasks = &metric.Source{Model: metric.Tasks, Time: "last_closed_at"}
	staleTasks      = &metric.Source{Model: metric.Tasks, Time: "moved_at", Where: "is_unfinished", OlderThan: 14 * 24 * time.Hour}

	meanDev = &metric.Measure{Name: "mean_dev_hours", Aggregate: metric.Mean, Source: closedTasks, Value: "dev_hours", Unit: table.Hours,
		Label: "mean dev", Detail: metric.Fine, Meaning: "Mean time in progress, over completed issues with any"}
	meanLead = &metric.Measure{Name: "mean_lead_hours", Aggregate: metric.Mean, Source: closedTasks, Value: "resolution_days", Scale: "* 24",
		Where: "dev_hours IS NOT NULL", Unit: table.Hours,
		Label: "mean lead", Detail: metric.Fine, Meaning: "Mean time from creation to the close, over those issues"}
	tasksEverClosed = &metric.Measure{Name: "ever_closed", Aggregate: metric.Count, Source: everClosedTasks,
		Label: "ever closed", Detail: metric.Fine, Meaning: "Issues by their last close, with those that are open again"}
	tasksReopened = &metric.Measure{Name: "reopened", Aggregate: metric.Count, Source: everClosedTasks, Where: "was_reopened",
		Detail: metric.Fine, Meaning: "Those that were reopened within 14 days of a close"}
)

var tasks = &Report{
	Name: "tasks", Summary: "How long issues wait, are worked on and take to close", defaultRows: "closed",
	accepts: []string{"working-hours", "team-of"}, check: refuseSeveralBoards, configNotes: (*metric.Query).BoardNotes,
	Measures: []*metric.Measure{
		{Name: "closed", Aggregate: metric.Count, Source: closedTasks, Meaning: "Issues that are closed, with or without a card, by their last close"},
		{Name: "median_dev_hours", Aggregate: metric.Median, Source: closedTasks, Value: "dev_hours", Unit: table.Hours,
			Label: "dev", Meaning: "Median time in in_progress columns up to the close, over completed issues"},
		{Name: "median_pickup_hours", Aggregate: metric.Median, Source: closedTasks, Value: "pickup_hours", Unit: table.Hours,
			Label: "pickup", Detail: metric.Usual, Meaning: "Median time from creation to the first such column"},
		{Name: "median_resolution_days", Aggregate: metric.Median, Source: closedTasks, Value: "resolution_days", Unit: table.Days,
			Label: "to close", Meaning: "Median time from creation to the close, over completed issues"},
		{Name: "flow_efficiency", Aggregate: metric.Ratio, Part: meanDev, Whole: meanLead, Unit: table.Share,
			Label: "efficiency", Detail: metric.Usual, Meaning: "Time in progress, as a share of the time from creation to the close"},
		{Name: "reopen_rate", Aggregate: metric.Ratio, Part: tasksReopened, Whole: tasksEverClosed, Unit: table.Share,
			Label: "reopens", Detail: metric.Usual, Meaning: "Share of issues that were reopened within 14 days of a close"},
		{Name: "stale_in_progress", Aggregate: metric.Count, Source: staleTasks,
			Label: "stale", Meaning: "Open issues whose last move is over 14 days old and was not into a done column"},
		meanDev, meanLead, tasksEverClosed, tasksReopened, completedOf(closedTasks),
	},
}

// refuseSeveralBoards keeps an issue that is on two boards from counting twice.
func refuseSeveralBoards(r *run) error {
	if len(r.Resolved("board")) > 1 {
		return usage.Errorf("the tasks report takes one board or all: give --board once")
	}
	return nil
}
