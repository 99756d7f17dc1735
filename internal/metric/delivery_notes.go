package metric

import (
	"slices"

	"github.com/hubtally/hubtally/internal/config"
)

// DeliveryNotes names the config's labels, repositories, environments and workflows under delivery that match nothing.
func (q *Query) DeliveryNotes() ([]string, error) {
	delivery := q.Project.Delivery
	repositories, _ := repositoryNames(q) // it reads nothing, so it cannot fail
	notes := q.unmatchedGlobs("delivery source", delivery.SourceKeys(), repositories)
	for _, key := range delivery.SourceKeys() {
		unstored, err := q.unstoredInSource(key, delivery.Sources[key])
		if err != nil {
			return nil, err
		}
		notes = append(notes, unstored...)
	}
	labels, err := q.unstored("delivery label", slices.Concat(delivery.HotfixLabels, delivery.IncidentLabels), Find("label").Dimension)
	return append(notes, labels...), err
}

// unstoredInSource names the environments or the workflow that none of a source's repositories has.
func (q *Query) unstoredInSource(key string, source config.Source) ([]string, error) {
	var ids []string
	glob := config.Glob(key)
	for _, r := range q.SelectedRepositories() {
		if glob.MatchString(r.Name) {
			ids = append(ids, r.ID)
		}
	}
	if ids == nil || source.Names() == nil {
		return nil, nil
	}
	column, from := "environment", "deployments"
	if source.Kind() == config.FromWorkflow {
		column, from = "workflow", "workflow_runs"
	}
	rows, err := q.Select("SELECT DISTINCT " + column + " FROM " + q.SQL.Table(from) + " WHERE " + q.SQL.Among("repository_id", ids) + " ORDER BY " + column)
	var known []string
	for _, row := range rows {
		known = append(known, Text(row[0]))
	}
	return q.unmatchedGlobs(key+" "+column, source.Names(), known), err
}

func (q *Query) unmatchedGlobs(noun string, globs, known []string) []string {
	return q.unmatched(noun, globs, known, func(glob string) bool { return slices.ContainsFunc(known, config.Glob(glob).MatchString) })
}
