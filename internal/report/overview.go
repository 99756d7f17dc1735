package report

import (
	"cmp"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// overviewRows is the length of the overview's lists, unless the request has a Limit.
const overviewRows = 5

var overview = &Report{
	Name: "overview", Summary: "The last 30 days, against the 30 before", list: overviewSections, alwaysCompares: true,
	accepts: []string{"from", "to"}, refuses: []string{"sort"}, // its lists are only the top of longer ones
	models: append([]*metric.Model{metric.Issues, metric.Releases}, signals.models...),
}

// Headline is a measure that the overview shows, under a name that needs no report beside it.
type Headline struct {
	Name, Title string
	Report      *Report
	Measure     *metric.Measure
}

// Headlines lists the overview's measures. Those of an optional report may be absent from it.
func Headlines() []Headline {
	return []Headline{
		{"pull_requests_opened", "Pull requests opened", throughput, throughput.Measure("opened")},
		{"pull_requests_merged", "Pull requests merged", throughput, throughput.Measure("merged")},
		{"median_first_review_hours", "Wait for first review", flow, flow.Measure("median_first_review_hours")},
		{"median_merge_hours", "Time to merge", flow, flow.Measure("median_merge_hours")},
		{"review_coverage", "Review coverage", flow, flow.Measure("review_coverage")},
		{"ci_success_rate", "CI success rate", ci, ci.Measure("success_rate")},
		{"ci_median_run_hours", "Time for CI to pass", ci, ci.Measure("median_run_hours")},
		{"issues_opened", "Issues opened", issues, issues.Measure("opened")},
		{"issues_closed", "Issues closed", issues, issues.Measure("closed")},
		{"releases", "Releases", releases, releases.Measure("releases")},
		{"deployments", "Deployments", delivery, deploymentCount},
		{"median_lead_hours", "Lead time", delivery, medianLead},
	}
}

func overviewSections(r *run) ([]Section, error) {
	r.EndToday()
	if r.From == "" {
		r.KeepLastDays(recentDays)
	}
	recent, err := compareHeadlines(r)
	if err != nil {
		return nil, err
	}
	recent.Title = r.report.Summary
	if r.From != "" || r.To != "" {
		recent.Title = "The range, against the one before"
	}
	graded, err := gradeSignals(r)
	if err != nil {
		return nil, err
	}
	mostUrgent := r.as(attention)
	mostUrgent.Limit = cmp.Or(r.Limit, overviewRows)
	urgent, err := attentionSections(mostUrgent)
	if err != nil {
		return nil, err
	}
	perRepository := r.as(throughput)
	perRepository.Per = "repo"
	merged, err := perRepository.Take(pullsMerged)
	if err != nil {
		return nil, err
	}
	busiest := ranking(merged, "repository")
	busiest.Rows = busiest.Rows[:min(len(busiest.Rows), mostUrgent.Limit)]
	urgentTitle := "Most in need of attention"
	if r.isOver() {
		urgentTitle += " today"
	}
	return []Section{
		recent,
		{Name: "signals", Title: "Signals", Table: graded[0].Table},
		{Name: "attention", Title: urgentTitle, Table: urgent[0].Table},
		{Name: "repositories", Title: "Busiest repositories", Table: busiest},
	}, nil
}

// compareHeadlines compares each headline under its own report's defaults. Neighbours from one report are taken together.
func compareHeadlines(r *run) (Section, error) {
	recent, headlines := Section{Name: "recent", Table: &table.Table{Columns: comparisonColumns}, Earlier: r.Earlier()}, Headlines()
	var measures []*metric.Measure
	for i, h := range headlines {
		isShown, err := r.shows(h.Report)
		if err != nil {
			return recent, err
		}
		if !isShown {
			continue
		}
		measures = append(measures, renamed(*h.Measure, h.Name))
		if i+1 < len(headlines) && headlines[i+1].Report == h.Report {
			continue
		}
		compared, err := compare(r.as(h.Report), measures...)
		if err != nil {
			return recent, err
		}
		recent.Table.Rows = append(recent.Table.Rows, compared.Table.Rows...)
		recent.Comparisons, measures = append(recent.Comparisons, compared.Comparisons...), nil
	}
	return recent, nil
}
