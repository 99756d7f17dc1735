package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var person = &Report{
	Name: "person", Summary: "What one person shipped, reviewed and was reviewed by", Argument: "LOGIN", accepts: []string{"from", "to", "by"},
	models: []*metric.Model{metric.PullRequests, metric.Acts, metric.Issues, metric.Commits, metric.UrgentPullRequests}, list: personSections,
	caveats: unreadCoauthors,
}

// The measures of a person's own work, and of what they did for others.
var (
	ownMeasures = []*metric.Measure{
		throughput.Measure("opened"), pullsMerged, throughput.Measure("additions"), throughput.Measure("deletions"),
		renamed(*issues.Measure("opened"), "issues"), commits.Measure("commits"),
	}
	givenMeasures = []*metric.Measure{reviews.Measure("reviews"), reviews.Measure("comments"), reviews.Measure("review_comments")}
)

func renamed(m metric.Measure, name string) *metric.Measure {
	m.Name = name
	return &m
}

func personSections(r *run) ([]Section, error) {
	ids, err := r.AccountIDs([]string{r.request.Argument})
	if err != nil {
		return nil, err
	}
	asAuthor := func(r *run) *run {
		r.Narrow("author", ids)
		return r
	}
	var months, shipped, waiting *table.Table
	var given, otherCommits, reviewedBy *metric.Figures
	err = r.together(
		keep(&waiting, func(r *run) (*table.Table, error) {
			queue := r.as(attention)
			queue.NarrowToQueue(ids)
			return byUrgency(queue, fromOpenPulls(queue, true))
		}),
		keep(&months, func(r *run) (*table.Table, error) { return periodTable(asAuthor(r), ownMeasures...) }),
		keep(&given, func(r *run) (*metric.Figures, error) {
			r.Narrow("reviewer", ids)
			r.Per = "author"
			return r.Take(givenMeasures...)
		}),
		keep(&shipped, func(r *run) (*table.Table, error) {
			listed, _, err := asAuthor(r).List(pullsMerged)
			return listed, err
		}),
		keep(&reviewedBy, func(r *run) (*metric.Figures, error) {
			r.Population = reviews.Population
			return asAuthor(r).Take(peerReviews)
		}),
		keep(&otherCommits, func(r *run) (*metric.Figures, error) {
			return asAuthor(r).Take(commits.Measure("merges"), commits.Measure("coauthored"))
		}),
	)
	if err != nil {
		return nil, err
	}
	for _, m := range givenMeasures {
		months.Columns = append(months.Columns, m.Column())
	}
	months.Columns = append(months.Columns, table.Column{Name: "reviewed", Detail: metric.Fine}, table.Column{Name: "reviewed_by", Detail: metric.Fine})
	for _, m := range otherCommits.Measures {
		months.Columns = append(months.Columns, m.Column())
	}
	givenToAll := given.Summed().Cells[metric.Line{}]
	for i, own := range months.Rows {
		colleagues := []any{busiestFirst(given, i), busiestFirst(reviewedBy, i)}
		months.Rows[i] = slices.Concat(own, givenToAll[i], colleagues, otherCommits.Cells[metric.Line{}][i])
	}
	reviewed := ranking(given, givenMeasures[0], "author")
	reviewed.Columns[1] = peerReviews.Column() // as in the table of reviewers
	return []Section{
		{Name: "months", Title: "Activity", Table: months},
		{Name: "reviewed", Title: "Reviewed", Table: reviewed},
		{Name: "reviewed_by", Title: "Reviewed by", Table: ranking(reviewedBy, peerReviews, "reviewer")},
		{Name: "shipped", Title: "Shipped", Table: shipped},
		{Name: "waiting", Title: "Waiting for them now", Table: waiting},
	}, nil
}

func busiestFirst(f *metric.Figures, period int) []any {
	names := []any{}
	for _, row := range ranking(f, f.Measures[0], "", period).Rows {
		names = append(names, row[0])
	}
	return names
}
