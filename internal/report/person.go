package report

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/table"
)

var person = &Report{
	Name: "person", Summary: "What one person shipped, reviewed and was reviewed by", Argument: "LOGIN",
	accepts: []string{rangeOption, byOption}, models: []*model{pullModel, issueModel, branchCommits.model}, list: (*session).person,
}

// whole is a report of totals, which a list fills with measures of several others.
var whole = &Report{models: []*model{pullModel, issueModel, branchCommits.model}}

func renamed(m *Measure, name, label string) *Measure {
	other := *m
	other.Name, other.Label = name, label
	return &other
}

// The measures of a person's own work, and of what they did for others.
var (
	ownMeasures = []*Measure{
		throughput.Measure("opened"), pullsMerged, throughput.Measure("additions"), throughput.Measure("deletions"),
		renamed(issues.Measure("opened"), "issues", "issues"), commits.Measure("commits"),
	}
	givenMeasures = []*Measure{reviews.Measure("reviews"), reviews.Measure("comments"), reviews.Measure("review_comments")}
)

func (s *session) person() ([]Section, error) {
	ids, err := s.resolvePeople([]string{s.request.Argument})
	if err != nil {
		return nil, err
	}
	asAuthor, asReviewer := *s, *s
	asAuthor.report, asAuthor.filter.authors = whole, ids
	asReviewer.report, asReviewer.filter.reviewers = whole, ids
	perAuthor, perReviewer := asReviewer, asAuthor
	perAuthor.request.Per, perReviewer.report = "author", reviews

	taken, err := takeEach(
		question{&asAuthor, ownMeasures}, question{&asReviewer, givenMeasures},
		question{&perAuthor, []*Measure{peerReviews}}, question{&perReviewer, []*Measure{peerReviews}},
	)
	if err != nil {
		return nil, err
	}
	months := taken[0].table()
	for _, m := range givenMeasures {
		months.Columns = append(months.Columns, m.Column)
	}
	months.Columns = append(months.Columns,
		table.Column{Name: "reviewed", Detail: fine}, table.Column{Name: "reviewed_by", Detail: fine})
	for i := range months.Rows {
		months.Rows[i] = append(append(months.Rows[i], taken[1].cells[line{}][i]...), taken[2].busiest(i), taken[3].busiest(i))
	}
	shipped, err := asAuthor.rows(pullsMerged)
	return []Section{
		{Name: "months", Title: "Activity", Table: months},
		{Name: "reviewed", Title: "Reviewed", Table: taken[2].ranking("author")},
		{Name: "reviewed_by", Title: "Reviewed by", Table: taken[3].ranking("reviewer")},
		{Name: "shipped", Title: "Shipped", Table: shipped},
	}, err
}

// ranking adds the first measure up over the given periods, or all, and lists who has any, the most first.
func (f *figures) ranking(name string, periods ...int) *table.Table {
	result := &table.Table{Columns: []table.Column{{Name: name}, f.measures[0].Column}}
	for _, l := range f.lines {
		var total int64
		for i, cells := range f.cells[l] {
			if periods == nil || slices.Contains(periods, i) {
				total += cells[0].(int64)
			}
		}
		if total > 0 {
			result.Rows = append(result.Rows, []any{l.group + l.subject, total})
		}
	}
	slices.SortStableFunc(result.Rows, func(a, b []any) int { return cmp.Compare(b[1].(int64), a[1].(int64)) })
	return result
}

func (f *figures) busiest(period int) []any {
	names := []any{}
	for _, row := range f.ranking("", period).Rows {
		names = append(names, row[0])
	}
	return names
}
