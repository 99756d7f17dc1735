package pages

import (
	"slices"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// deliveryRowsShown is the length of the page's lists.
const deliveryRowsShown = 10

var deliveryHeadlines = []headline{
	{measure: "deployments", title: "Deployments"},
	{measure: "median_lead_hours", title: "Lead time", items: "shipped"},
	{measure: "change_failure_rate", title: "Change failure rate", items: "deployments"},
	{measure: "median_recovery_hours", title: "Time to recover", items: "recovered"},
}

func deliveryPage(v *view) error {
	rows := func(name string, limit int) question {
		return question{report: "delivery", query: params.With(v.filters(), "rows", name), limit: limit}
	}
	answers, err := v.run(
		question{report: "delivery", query: v.filters()},
		question{report: "delivery", query: v.filters(), headlines: deliveryHeadlines},
		rows("change_failures", deliveryRowsShown), rows("unshipped", deliveryRowsShown), rows("sources", 0),
	)
	if err != nil {
		return err
	}
	delivery, totals, failures, unshipped, sources := answers[0], answers[1], answers[2], answers[3], answers[4].table()
	sourceList := listing("Where deployments come from", Full, sources, gridOptions{limit: deliveryRowsShown, zone: v.zone()}).
		defined("Marks failures", "Whether it has ever had a rollback, a hotfix, a revert or an incident. If not, its failure rate of 0 says little")
	sourceList.Note = "To name a repository's source, add it under `delivery.sources` in the config: environments, releases, a workflow or merges."
	if len(delivery.table().Rows) == 0 {
		v.add(sourceList)
		return nil
	}
	v.openWith(totals)
	marksFailures := func(row table.Record) bool {
		return row.Get("marks_failures") == true && row.Get("last_deployed_at") != nil
	}
	if !slices.ContainsFunc(sources.Records(), marksFailures) {
		rate := &v.Headlines.Tiles[slices.IndexFunc(deliveryHeadlines, func(h headline) bool { return h.measure == "change_failure_rate" })]
		rate.Trend, rate.Caveat = "", "No verdict: no failure was ever marked"
	}
	v.add(
		delivery.timeChart("Deployments", Half, chart.Bars, "deployments", "change_failures", "failed_attempts"),
		delivery.timeChart("Time to production", Half, chart.Lines, "median_lead_hours", "median_deploy_wait_hours"),
		delivery.timeChart("Failures and rework", Half, chart.Lines, "change_failure_rate", "rework_rate"),
		delivery.timeChart("Time to recover", Half, chart.Lines, "median_recovery_hours", "p90_recovery_hours"),
		failures.topRows("Failed deployments", "All failed deployments", gridOptions{
			columns: []string{"repository", "name", "deployed_at", "evidence", "recovery_hours", "note"}, zone: v.zone(),
		}),
		unshipped.topRows("Merged and not out yet", "All that are not out yet", gridOptions{
			columns: []string{"repository", "number", "title", "author", "waiting_hours"},
		}),
		sourceList,
	)
	return nil
}
