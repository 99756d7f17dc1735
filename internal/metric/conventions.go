package metric

import (
	"slices"
	"time"
)

// MergedLabelNotes names the merged labels that no repository or item has.
func (q *Query) MergedLabelNotes() ([]string, error) {
	return q.unstored("merged label", q.Project.Conventions.MergedLabels, Find("label").Dimension)
}

// PossibleMerges counts the pull requests, closed from start to the range's end, that count as unmerged because their closer is unknown.
func (q *Query) PossibleMerges(start time.Time) (total int, err error) {
	if !q.Project.Conventions.MergedByCommit {
		return 0, nil
	}
	whole := *q
	whole.Range.Start = start
	rows, err := q.Select("SELECT repository_id, count(*) FROM " + PullRequests.Name +
		" WHERE " + All("may_be_merged", whole.SinceStart("closed_at"), whole.BeforeEnd("closed_at")) + " GROUP BY repository_id")
	selected := q.SelectedRepositories()
	for _, row := range rows {
		if slices.ContainsFunc(selected, func(r Repository) bool { return r.ID == Text(row[0]) }) {
			count, _ := Number(row[1])
			total += int(count)
		}
	}
	return total, err
}
