package report

import (
	"fmt"
	"strings"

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
	{Name: "size", Unit: table.Count, Detail: metric.Extra}, {Name: "age_days", Label: "age", Detail: metric.Extra},
	{Name: "idle_days", Label: "idle", Detail: metric.Usual}, {Name: "is_draft", Detail: metric.Fine}, {Name: "review_decision", Detail: metric.Fine},
	{Name: "waiting_for", Label: "waiting for", Detail: metric.Usual}, {Name: "reasons"}, {Name: "priority", Detail: metric.Extra},
	{Name: "waiting_days", Label: "days waited"},
}

const urgentFirst = "abandoned, priority DESC, repository, number"

var queueColumns = []table.Column{{Name: "waiting"}, {Name: "pull_requests", Unit: table.Count}}

func attentionSections(r *run) ([]Section, error) {
	isQueue := r.Resolved("waiting-for") != nil
	urgent, err := byUrgency(r, isQueue)
	sections := []Section{{Table: urgent}}
	if err != nil || !r.request.WantsQueues {
		return sections, err
	}
	queues, err := queueLengths(*r)
	return append(sections, Section{Name: "queues", Table: queues}), err
}

func attentionSelection() string {
	var names []string
	for _, c := range attentionColumns {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// byUrgency gives a page of the open pull requests that need attention, or of all that are open.
func byUrgency(r *run, keepsAll bool) (*table.Table, error) {
	rows, err := r.Select("SELECT " + attentionSelection() + " " + fromOpenPulls(r, keepsAll) + " ORDER BY " + urgentFirst + r.LimitClause())
	return &table.Table{Columns: attentionColumns, Rows: rows}, err
}

// queueLengths gives the number of rows that --waiting-for lists, for everyone who is waited for by name.
func queueLengths(r run) (*table.Table, error) {
	r.HumansByDefault = false
	r.Narrow("waiting-for", nil)
	rows, err := r.Select("SELECT name, count(*) FROM (SELECT unnest(queues) AS name, waiting_for " + fromOpenPulls(&r, true) + ")" +
		" GROUP BY name HAVING bool_or(list_contains(waiting_for, name)) ORDER BY name")
	return &table.Table{Columns: queueColumns, Rows: rows}, err
}

// fromOpenPulls gives the FROM and WHERE of a query over the pull requests that need attention, or over all that are open.
func fromOpenPulls(r *run, keepsAll bool) string {
	days := r.Project.Attention
	return fmt.Sprintf("FROM %s(%s, %d, %d, %d, %d, abandoned_days := %d, keeps_all := %t) WHERE %s",
		metric.UrgentPullRequests.Name, r.SQL.Moment(r.Present), days.UnreviewedDays, days.StaleDays, days.AgingDays, days.DraftStaleDays,
		days.AbandonedDays, keepsAll, r.Where(metric.UrgentPullRequests))
}
