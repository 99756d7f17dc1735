package pages

import (
	"cmp"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

var ciHeadlines = []headline{
	{measure: "success_rate", title: "Success rate", items: "runs"},
	{measure: "median_run_hours", title: "Time to pass", items: "that passed at once"},
	{measure: "flaky", title: "Flaky runs"},
	{measure: "red_hours", title: "Default branch red"},
}

func ciPage(v *view) error {
	// GitHub keeps runs for 90 days, so a year by month would be mostly empty.
	period := v.filterField(metric.Find("by"), cmp.Or(v.query.Get("by"), "week"))
	period.Default = "week"
	v.Form = &form{Fields: []field{period}}
	query := params.With(v.filters(), "by", period.Value)
	if query.Get("from") == "" && query.Get("to") == "" {
		query = params.With(query, "from", "90d")
	}
	answers, err := v.run(
		question{report: "ci", query: query},
		question{report: "ci", query: query, headlines: ciHeadlines},
		question{report: "ci", query: params.With(query, "per", "job", "by", "all"), measures: []string{"flaky", "job_hours"}},
		question{report: "ci", query: params.With(query, "per", "workflow", "by", "all")},
	)
	if err != nil {
		return err
	}
	runs, jobs, workflows := answers[0], answers[2], answers[3]
	if len(runs.table().Rows) == 0 {
		v.Notices = nil // the block says the same
		v.add(&block{Title: "No workflow runs", Span: Full, Note: capital(runs.Notice) + "."})
		return nil
	}
	v.openWith(answers[1])
	v.add(
		v.rankChart("Flakiest jobs", Half, jobs, "job", "flaky"),
		v.rankChart("Costliest jobs", Half, jobs, "job", "job_hours"),
		runs.timeChart("Runs", Half, chart.Bars, "succeeded", "failed", "cancelled"),
		runs.timeChart("Time to pass", Half, chart.Lines, "median_run_hours", "p90_run_hours"),
		runs.timeChart("Flaky runs and re-runs", Third, chart.Bars, "flaky", "reruns"),
		runs.timeChart("Time of all jobs", Third, chart.Bars, "job_hours"),
		runs.timeChart("Default branch red", Third, chart.Bars, "red_hours"),
		workflowTable(workflows),
	)
	return nil
}

func workflowTable(a answer) *block {
	measures := []string{"runs", "success_rate", "median_run_hours", "p90_run_hours", "flaky", "job_hours", "red_hours"}
	options := gridOptions{columns: append([]string{"workflow"}, measures...), limit: 100, links: a.view.profileLinks("workflow")}
	for _, name := range measures {
		options.links[name] = a.linkToRows(name)
	}
	b := listing("Workflows", Full, a.table(), options)
	b.Definitions = a.definitions(measures...)
	return b
}
