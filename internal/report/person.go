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

// The measures of a person's own work, of what they did for others, and of the commits that end each row.
var (
	ownMeasures = []*metric.Measure{
		throughput.Measure("opened"), pullsMerged, throughput.Measure("additions"), throughput.Measure("deletions"),
		renamed(*issues.Measure("opened"), "issues"), commits.Measure("commits"),
	}
	givenMeasures = []*metric.Measure{reviews.Measure("reviews"), reviews.Measure("comments"), reviews.Measure("review_comments")}
	otherCommits  = []*metric.Measure{commits.Measure("merges"), commits.Measure("coauthored")}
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
	var given, reviewedBy *metric.Figures
	err = r.together(
		keep(&waiting, func(r *run) (*table.Table, error) {
			queue := r.as(attention)
			queue.NarrowToQueue(ids)
			return byUrgency(queue, true)
		}),
		keep(&months, func(r *run) (*table.Table, error) {
			return periodTable(asAuthor(r), slices.Concat(ownMeasures, otherCommits)...)
		}),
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
	)
	if err != nil {
		return nil, err
	}
	addWorkWithOthers(months, given, reviewedBy)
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

// addWorkWithOthers puts what they did for others, and who those are, before the columns of otherCommits.
func addWorkWithOthers(months *table.Table, given, reviewedBy *metric.Figures) {
	var columns []table.Column
	for _, m := range givenMeasures {
		columns = append(columns, m.Column())
	}
	columns = append(columns, table.Column{Name: "reviewed", Detail: metric.Fine}, table.Column{Name: "reviewed_by", Detail: metric.Fine})
	at, givenToAll := months.Index(otherCommits[0].Name), given.Summed().Cells[metric.Line{}]
	months.Columns = slices.Insert(months.Columns, at, columns...)
	for i, own := range months.Rows {
		colleagues := []any{busiestFirst(given, i), busiestFirst(reviewedBy, i)}
		months.Rows[i] = slices.Concat(own[:at], givenToAll[i], colleagues, own[at:])
	}
}

func busiestFirst(f *metric.Figures, period int) []any {
	names := []any{}
	for _, row := range ranking(f, f.Measures[0], "", period).Rows {
		names = append(names, row[0])
	}
	return names
}
