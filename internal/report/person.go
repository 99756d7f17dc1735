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
	asAuthor, asReviewer := *r, *r
	asAuthor.Narrow("author", ids)
	asReviewer.Narrow("reviewer", ids)
	perAuthor, perReviewer := asReviewer, asAuthor
	perAuthor.Per, perReviewer.Population = "author", reviews.Population

	months, err := periodTable(&asAuthor, ownMeasures...)
	if err != nil {
		return nil, err
	}
	given, err := asReviewer.Take(givenMeasures...)
	if err != nil {
		return nil, err
	}
	otherCommits, err := asAuthor.Take(commits.Measure("merges"), commits.Measure("coauthored"))
	if err != nil {
		return nil, err
	}
	reviewed, err := perAuthor.Take(peerReviews)
	if err != nil {
		return nil, err
	}
	reviewedBy, err := perReviewer.Take(peerReviews)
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
	for i, own := range months.Rows {
		colleagues := []any{busiestFirst(reviewed, i), busiestFirst(reviewedBy, i)}
		months.Rows[i] = slices.Concat(own, given.Cells[metric.Line{}][i], colleagues, otherCommits.Cells[metric.Line{}][i])
	}
	queue := r.as(attention)
	queue.NarrowToQueue(ids)
	waiting, err := attentionSections(queue)
	if err != nil {
		return nil, err
	}
	shipped, _, err := asAuthor.List(pullsMerged)
	return []Section{
		{Name: "months", Title: "Activity", Table: months},
		{Name: "reviewed", Title: "Reviewed", Table: ranking(reviewed, "author")},
		{Name: "reviewed_by", Title: "Reviewed by", Table: ranking(reviewedBy, "reviewer")},
		{Name: "shipped", Title: "Shipped", Table: shipped},
		{Name: "waiting", Title: "Waiting for them now", Table: waiting[0].Table},
	}, err
}

func busiestFirst(f *metric.Figures, period int) []any {
	names := []any{}
	for _, row := range ranking(f, "", period).Rows {
		names = append(names, row[0])
	}
	return names
}
