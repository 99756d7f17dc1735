package report

import (
	"fmt"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var attention = &Report{
	Name: "attention", Summary: "Open pull requests that need attention, the most urgent first",
	Population: metric.Population{HumansByDefault: true}, models: []*metric.Model{metric.UrgentPullRequests}, list: attentionSections,
	needsNoHistory: true, asOfNote: "attention knows only what is open now, so --as-of changes just the ages",
}

var attentionColumns = []table.Column{
	{Name: "repository"}, {Name: "number", Label: "#"}, {Name: "title"}, {Name: "url", Detail: metric.Fine}, {Name: "author", Detail: metric.Extra},
	{Name: "size", Unit: table.Count, Detail: metric.Extra}, {Name: "age_days", Label: "age"}, {Name: "idle_days", Label: "idle", Detail: metric.Usual},
	{Name: "is_draft", Detail: metric.Fine}, {Name: "review_decision", Detail: metric.Fine},
	{Name: "waiting_for", Label: "waiting for", Detail: metric.Usual}, {Name: "reasons"}, {Name: "priority", Detail: metric.Extra},
}

func attentionSections(r *run) ([]Section, error) {
	rows, err := r.Select(`SELECT repository, number, title, url, author, size, age_days, idle_days, is_draft, review_decision, waiting_for, reasons, priority
		` + fromUrgentPulls(r) + " ORDER BY priority DESC, repository, number" + r.LimitClause())
	return []Section{{Table: &table.Table{Columns: attentionColumns, Rows: rows}}}, err
}

// fromUrgentPulls gives the FROM and WHERE of a query over the pull requests that need attention.
func fromUrgentPulls(r *run) string {
	days := r.Project.Attention
	return fmt.Sprintf("FROM %s(%s, %d, %d, %d, %d) WHERE %s", metric.UrgentPullRequests.Name, r.SQL.Moment(r.Present),
		days.UnreviewedDays, days.StaleDays, days.AgingDays, days.DraftStaleDays, r.Where(metric.UrgentPullRequests))
}
