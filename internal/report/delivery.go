package report

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var (
	// A team's deployments are those that shipped its work, whoever pressed the button.
	madeDeployments = &metric.Source{Model: metric.Deployments, Time: "deployed_at", TeamMembers: "shipped_author_ids"}
	failedAttempts  = &metric.Source{Model: metric.FailedAttempts, Time: "failed_at", TeamMembers: "shipped_author_ids"}
	shippedPulls    = &metric.Source{Model: metric.ShippedPullRequests, Time: "deployed_at"}

	deploymentCount = &metric.Measure{Name: "deployments", Aggregate: metric.Count, Source: madeDeployments,
		Label: "deployed", Better: metric.Higher, Meaning: "Deployments, without repeats of the commit before"}
	changeFailures = &metric.Measure{Name: "change_failures", Aggregate: metric.Count, Source: madeDeployments, Where: "evidence IS NOT NULL",
		Label: "failed", Detail: metric.Usual, Meaning: "Deployments that led to a rollback, a hotfix, a revert or an incident"}
	changeFailureRate = &metric.Measure{Name: "change_failure_rate", Aggregate: metric.Ratio, Part: changeFailures, Whole: deploymentCount, Unit: table.Share,
		Label: "failure rate", Better: metric.Lower, Meaning: "Share of deployments that led to a rollback, a hotfix, a revert or an incident"}
	reworks = &metric.Measure{Name: "reworks", Aggregate: metric.Count, Source: madeDeployments, Where: "rework IS NOT NULL",
		Detail: metric.Fine, Meaning: "Deployments that are rollbacks, or ship a hotfix or a revert"}

	medianLead, p90Lead = medianAndP90(shippedPulls, "lead_hours", "lead time", metric.Essential,
		"from a pull request's earliest authored commit, or its creation if that is earlier, to the deployment")
	medianDeployWait, p90DeployWait = medianAndP90(shippedPulls, "deploy_wait_hours", "deploy wait", metric.Usual, "from a merge to the deployment")
	medianRecovery, p90Recovery     = medianAndP90(madeDeployments, "recovery_hours", "recovery", metric.Essential,
		"from a failed deployment to its recovery, of those that have recovered")
)

var delivery = &Report{
	Name: "delivery", Summary: "Deployments, lead time, change failures and recovery", defaultRows: "deployments", shownWith: deploymentCount,
	// A deployment's author only started it, and is often a bot.
	refuses: []string{"author", "authors"},
	check:   readDeliverySources, amend: dropFiguresWithoutSource, caveats: deliveryCaveats, configNotes: (*metric.Query).DeliveryNotes,
	noteCounts: []*metric.Measure{assumedDeployments, untracedDeployments, allDeployments},
	otherRows:  map[string]rowLister{"unshipped": unshippedRows, "sources": sourceRows},
	Measures: []*metric.Measure{
		deploymentCount,
		{Name: "pull_requests", Aggregate: metric.Count, Source: shippedPulls, Label: "shipped", Detail: metric.Usual, Meaning: "Pull requests shipped, bots' too"},
		medianLead, medianDeployWait, changeFailures, changeFailureRate, medianRecovery,
		{Name: "unrecovered", Aggregate: metric.Count, Source: madeDeployments, Where: metric.All(changeFailures.Where, "recovered_at IS NULL"),
			Detail: metric.Extra, Meaning: "Failed deployments that have not recovered"},
		reworks,
		{Name: "rework_rate", Aggregate: metric.Ratio, Part: reworks, Whole: deploymentCount, Unit: table.Share,
			Label: "rework", Detail: metric.Usual, Better: metric.Lower, Meaning: "Share of deployments that are rollbacks, or ship a hotfix or a revert"},
		{Name: "failed_attempts", Aggregate: metric.Count, Source: failedAttempts,
			Label: "failed attempts", Detail: metric.Extra, Meaning: "Attempts to deploy that ended in failure or error, which are no change failures"},
		p90Lead, p90DeployWait, p90Recovery,
	},
}

func medianAndP90(from *metric.Source, hours, label string, detail int, span string) (median, p90 *metric.Measure) {
	median = &metric.Measure{Name: "median_" + hours, Aggregate: metric.Median, Source: from, Value: hours,
		Unit: table.Hours, Better: metric.Lower, Label: label, Detail: detail, Meaning: "Median time " + span}
	p90 = &metric.Measure{Name: "p90_" + hours, Aggregate: metric.P90, Source: from, Value: hours,
		Unit: table.Hours, Better: metric.Lower, Label: label + " p90", Detail: metric.Fine, Meaning: "90th percentile of the time " + span}
	return median, p90
}

// unshippedRows lists the longest waiting first. It ignores the range, which would hide just those.
func unshippedRows(r *run) (*table.Table, int, error) {
	m := metric.UnshippedPullRequests
	waiting := "hours_between(merged_at, " + r.SQL.Moment(r.Present) + ") AS waiting_hours"
	columns := slices.Insert(slices.Clone(m.Listed), len(m.Listed)-1, waiting)
	listed, total, err := r.Page("SELECT "+strings.Join(columns, ", ")+" FROM "+m.Name+" WHERE "+r.Where(m), "merged_at, url")
	if err == nil {
		metric.DescribeColumns(listed.Columns, "waiting_hours")
	}
	return listed, total, err
}
