package metric

import (
	"maps"
	"regexp"
	"slices"

	"github.com/hubtally/hubtally/internal/warehouse"
)

var sqlWord = regexp.MustCompile(`\w+`)

// noteReading records the tables of facts behind some SQL over a model.
func (q *Query) noteReading(m *Model, sql ...string) {
	tables := slices.Clone(m.tables)
	for _, text := range sql {
		for _, word := range sqlWord.FindAllString(text, -1) {
			tables = append(tables, m.tablesBehind[word]...)
		}
	}
	for _, p := range Parameters {
		if p.Dimension != nil && (q.IsPer(p.Name) || q.Has(p)) {
			tables = append(tables, p.Dimension.restsOn...)
		}
	}
	if q.TeamOf == "assignee" && q.teams != nil {
		tables = append(tables, "item_assignees")
	}
	for _, name := range slices.Concat(tables, q.tablesThatDecide(tables)) {
		q.tablesRead[name] = true
	}
}

// tablesThatDecide gives the tables that say which rows of these are reviews and merges.
func (q *Query) tablesThatDecide(tables []string) (deciding []string) {
	deciding = warehouse.TablesBehind(q.Project.Conventions, tables)
	if slices.Contains(tables, "reviews") {
		deciding = append(deciding, "review_comments")
	}
	return deciding
}

func (q *Query) noteMeasure(m *Measure) {
	if m.Source != nil {
		q.noteReading(m.Source.Model, m.Value, m.Where, m.Source.Time, m.Source.Where)
	}
}

// Unnoted returns a query whose reading TablesRead leaves out, for figures that may not be shown.
func (q Query) Unnoted() *Query {
	q.tablesRead = map[string]bool{}
	return &q
}

// NoteShown makes TablesRead include what these measures rest on.
func (q *Query) NoteShown(measures ...*Measure) {
	for _, m := range measures {
		q.noteMeasure(m)
	}
}

// TablesRead lists the tables of facts that the answers of this query and its copies have rested on so far.
func (q *Query) TablesRead() []string { return slices.Sorted(maps.Keys(q.tablesRead)) }
