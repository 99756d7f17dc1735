package metric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

const (
	categoriesModel = "item_categories"
	noCategories    = "the config has no categories: add rules under `categories`, which `hubtally init --print` proposes"
)

// categoryNames gives the config's categories. Readers who may not know the config get only those that their items have.
func categoryNames(q *Query) ([]string, error) {
	if q.OmitsConfigNotes && len(q.Project.Categories) > 0 {
		return q.categoriesInUse()
	}
	return q.Project.Categories.Names(), nil
}

func (q *Query) categoriesInUse() ([]string, error) {
	return q.storedValues(&Dimension{StoredIn: map[string]string{categoriesModel: "category"}})
}

func resolveCategories(q *Query, typed []string) (values []string, err error) {
	if q.Project.Categories.HasPaths() {
		q.tablesRead[FilesTable] = true
	}
	names, err := categoryNames(q)
	if err != nil {
		return nil, err
	}
	for _, text := range typed {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text)) })
		switch {
		case at >= 0:
			values = append(values, names[at])
		case len(q.Project.Categories) == 0:
			return nil, usage.Errorf("%s", noCategories)
		default:
			return nil, unknownName("category", text, names)
		}
	}
	return values, nil
}

// CategoryNotes says what keeps the rules from sorting items as their writer meant, if the query uses them.
func (q *Query) CategoryNotes() (notes []string, err error) {
	rules := q.Project.Categories
	switch {
	case !q.Has(Find("category")) && !q.IsPer("category"):
		return nil, nil
	case len(rules) == 0:
		return []string{noCategories}, nil
	}
	unread, err := q.pullRequestsWithUnreadFiles()
	if err != nil {
		return nil, err
	}
	if unread > 0 && q.tablesRead["pull_requests"] {
		notes = append(notes, fmt.Sprintf("some categories go by path, and the files of %d of the pull requests are not read, "+
			"so those may be in the wrong category: run `hubtally sync --with files`", unread))
	}
	var labels, types, awaitingFiles []string
	for _, rule := range rules {
		labels, types = append(labels, rule.Labels...), append(types, rule.Types...)
		if unread > 0 && len(rule.Paths) > 0 {
			awaitingFiles = append(awaitingFiles, rule.Name)
		}
	}
	inUse, err := q.categoriesInUse()
	if err != nil {
		return nil, err
	}
	notes = append(notes, q.unmatched("category", rules.Names(), nil, func(name string) bool {
		return slices.Contains(inUse, name) || slices.Contains(awaitingFiles, name)
	})...)
	labelNotes, err := q.unstored("category label", labels, Find("label").Dimension)
	if err != nil {
		return nil, err
	}
	typeNotes, err := q.unstored("category type", types, &Dimension{StoredIn: map[string]string{"issues": "issue_type"}})
	return slices.Concat(notes, labelNotes, typeNotes), err
}

// pullRequestsWithUnreadFiles counts those in the query's repositories that a rule with paths could not be tried on.
func (q *Query) pullRequestsWithUnreadFiles() (int, error) {
	if !q.Project.Categories.HasPaths() {
		return 0, nil
	}
	where := All("has_unread_files", Find("repo").Dimension.where(q, &Source{Model: PullRequests}, q.Resolved("repo")))
	rows, err := q.Select("SELECT count(*) FROM " + q.SQL.Table(categoriesModel) + " WHERE " + where)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	count, _ := Number(rows[0][0])
	return int(count), nil
}
