package report

import (
	"cmp"
	"fmt"
	"strings"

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
	figures := wantHeadlines()
	inputs := wantSignals(r, figures)
	figures.of(throughput).isPerRepository = true
	var urgent *table.Table
	readOpen := keep(&urgent, func(r *run) (*table.Table, error) { return mostUrgent(r, inputs) })
	if err := r.together(append([]part{readOpen}, inputs.parts()...)...); err != nil {
		return nil, err
	}
	headlines := compareHeadlines(r, figures)
	headlines.Title = r.report.Summary
	if r.From != "" || r.To != "" {
		headlines.Title = "The range, against the one before"
	}
	busiest := ranking(figures.of(throughput).perRepository.LastPeriods(1), pullsMerged, "repository")
	busiest.Rows = busiest.Rows[:min(len(busiest.Rows), cmp.Or(r.Limit, overviewRows))]
	urgentTitle := "Most in need of attention"
	if r.isOver() {
		urgentTitle += " today"
	}
	return []Section{
		headlines,
		{Name: "signals", Title: "Signals", Table: gradeSignals(r, inputs)},
		{Name: "attention", Title: urgentTitle, Table: urgent},
		{Name: "repositories", Title: "Busiest repositories", Table: busiest},
	}, nil
}

// mostUrgent gives the top of the attention report. The signals count the same pull requests, which are costly to judge,
// so one statement gives both: each row starts with the counts, and there is a row even if none is urgent.
func mostUrgent(r *run, inputs *signalInputs) (*table.Table, error) {
	open := r.as(attention)
	open.Limit = cmp.Or(r.Limit, overviewRows)
	rows, err := open.Select(fmt.Sprintf(`WITH judged AS MATERIALIZED (SELECT %s, stale, unreviewed, abandoned %s)
		SELECT counts.*, %[1]s FROM (SELECT %[3]s FROM judged) counts
		LEFT JOIN (FROM judged WHERE len(reasons) > 0 ORDER BY %[4]s %[5]s) ON true ORDER BY %[4]s`,
		attentionSelection(), fromOpenPulls(open, true), strings.Join(openCounts, ", "), urgentFirst, open.LimitClause()))
	if err != nil {
		return nil, err
	}
	if r.knowsWhatIsOpen() {
		inputs.open = rows[0][:len(openCounts)]
	}
	urgent := &table.Table{Columns: attentionColumns}
	for _, row := range rows {
		if listed := row[len(openCounts):]; listed[urgent.Index("number")] != nil {
			urgent.Rows = append(urgent.Rows, listed)
		}
	}
	return urgent, nil
}

func wantHeadlines() *recent {
	figures := &recent{}
	for _, h := range Headlines() {
		figures.want(h.Report, h.Measure, 2)
	}
	return figures
}

// compareHeadlines compares each headline whose report is shown.
func compareHeadlines(r *run, figures *recent) Section {
	all := Section{Name: "recent", Table: &table.Table{Columns: comparisonColumns}, Earlier: r.Earlier()}
	for _, h := range Headlines() {
		f, own := figures.compared(h.Report), r.as(h.Report)
		if f == nil {
			continue
		}
		own.blankUnknown(f)
		one := comparisonOf(own, f, h.Measure)
		one.Comparisons[0].Measure, one.Table.Rows[0][0] = renamed(*h.Measure, h.Name), h.Name
		all.Table.Rows, all.Comparisons = append(all.Table.Rows, one.Table.Rows...), append(all.Comparisons, one.Comparisons...)
	}
	return all
}
