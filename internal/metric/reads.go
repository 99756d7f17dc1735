package metric

import (
	"maps"
	"regexp"
	"slices"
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
	if q.Per == "label" || q.Has(Find("label")) {
		tables = append(tables, "item_labels")
	}
	for _, name := range tables {
		q.tablesRead[name] = true
	}
}

func (q *Query) noteMeasure(m *Measure) {
	if m.Source != nil {
		q.noteReading(m.Source.Model, m.Value, m.Where, m.Source.Time, m.Source.Where)
	}
}

// TablesRead lists the tables of facts that the answers of this query and its copies have rested on so far.
func (q *Query) TablesRead() []string { return slices.Sorted(maps.Keys(q.tablesRead)) }
