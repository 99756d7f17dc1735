package report

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

const hasVerdict = "outcome = 'success' OR outcome = 'failure'"

var (
	createdRuns = &metric.Source{Model: metric.CIRuns, Time: "created_at"}

	ciRuns = &metric.Measure{Name: "runs", Aggregate: metric.Count, Source: createdRuns, Where: hasVerdict,
		Meaning: "Runs whose last attempt succeeded or failed"}
	ciSucceeded = &metric.Measure{Name: "succeeded", Aggregate: metric.Count, Source: createdRuns, Where: "outcome = 'success'",
		Detail: metric.Fine, Meaning: "Runs whose last attempt succeeded"}
	ciFlaky = &metric.Measure{Name: "flaky", Aggregate: metric.Count, Source: createdRuns, Where: "is_flaky",
		Meaning: "Runs in which a job failed, and succeeded in a later attempt"}
	// A flaky run may be cancelled or still running, so the rate has a part of its own, which cannot exceed the whole.
	ciFlakyRuns = &metric.Measure{Name: "flaky_finished", Aggregate: metric.Count, Source: createdRuns, Where: metric.All("is_flaky", hasVerdict),
		Label: "flaky finished", Detail: metric.Fine, Meaning: "Flaky runs whose last attempt succeeded or failed"}
)

var ci = &Report{
	Name: "ci", Summary: "Workflow runs: how often they pass, how long they take, and which jobs are flaky", defaultRows: "runs", shownWith: ciRuns,
	whenNotSynced: "workflow runs are not synced: run `hubtally sync --with ci`", ranksPer: "job", arrange: rankJobs,
	Measures: []*metric.Measure{
		ciRuns,
		{Name: "success_rate", Aggregate: metric.Ratio, Part: ciSucceeded, Whole: ciRuns, Unit: table.Share, JudgedByRest: true,
			Label: "success", Better: metric.Higher, Meaning: "Share of those that succeeded. A timeout or a start-up failure is a failure"},
		{Name: "median_run_hours", Aggregate: metric.Median, Source: createdRuns, Value: "run_hours", Unit: table.Hours,
			Label: "time p50", Better: metric.Lower, Meaning: "Median time from creation to the end of the last job, of runs that succeeded at the first attempt"},
		{Name: "p90_run_hours", Aggregate: metric.P90, Source: createdRuns, Value: "run_hours", Unit: table.Hours,
			Label: "time p90", Detail: metric.Usual, Better: metric.Lower, Meaning: "The time within which nine in ten of those ended"},
		ciFlaky,
		{Name: "flaky_rate", Aggregate: metric.Ratio, Part: ciFlakyRuns, Whole: ciRuns, Unit: table.Share,
			Label: "flaky rate", Detail: metric.Usual, Better: metric.Lower, Meaning: "Share of the runs that succeeded or failed which were flaky"},
		{Name: "reruns", Aggregate: metric.Count, Source: createdRuns, Where: "is_rerun",
			Label: "re-runs", Detail: metric.Usual, Meaning: "Runs with more than one attempt"},
		{Name: "job_hours", Aggregate: metric.Sum, Source: createdRuns, Value: "job_hours", Unit: table.MachineHours,
			Label: "job time", Meaning: "The time of all jobs, in all attempts"},
		{Name: "red_hours", Aggregate: metric.Spanned, Source: &metric.Source{Model: metric.CIRuns, Time: "red_at"}, Until: "green_at", Value: "red_hours",
			Unit: table.Hours, Label: "red", Detail: metric.Usual, Better: metric.Lower,
			Meaning: "Time for which a workflow was failing on the default branch, added up over the repositories"},
		{Name: "failed", Aggregate: metric.Count, Source: createdRuns, Where: "outcome = 'failure'",
			Detail: metric.Extra, Meaning: "Runs whose last attempt failed, timed out or could not start"},
		{Name: "cancelled", Aggregate: metric.Count, Source: createdRuns, Where: "outcome = 'cancelled'",
			Detail: metric.Extra, Meaning: "Runs that were cancelled, which are not among the runs"},
		{Name: "skipped", Aggregate: metric.Count, Source: createdRuns, Where: "outcome = 'skipped'",
			Detail: metric.Extra, Meaning: "Runs that were skipped, which are not among the runs"},
		ciSucceeded,
		ciFlakyRuns,
	},
}

// rankJobs puts the flakiest jobs first, and after them the costliest. Its note names the first of each.
func rankJobs(r *run, section *Section) {
	if !r.IsAboutJobs() {
		return
	}
	var notes []string
	if result := section.Table; r.Per == "job" && r.Period == "all" && len(result.Rows) > 0 {
		for _, order := range []struct{ column, title string }{{"job_hours", "Costliest"}, {"flaky", "Flakiest"}} {
			at := result.Index(order.column)
			if at < 0 {
				continue
			}
			SortRows(result.Rows, at, "desc")
			if most, _ := metric.Number(result.Rows[0][at]); most > 0 {
				notes = append(notes, fmt.Sprintf("%s: %q.", order.title, result.Rows[0][0]))
			}
		}
	}
	section.Note = strings.Join(append(notes, "Each figure is the job's own, not its run's."), " ")
}
