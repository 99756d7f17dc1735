package metric

import "slices"

// Layer is a table macro that a model's view is built on, with the same rows and fewer columns.
// DuckDB plans and joins all of a view, however little of it is read.
type Layer struct {
	Relation string
	// Lacks are the view's columns that it does not have, or has with another meaning.
	Lacks []string
}

// overCheapestLayer composes a statement over the first of a model's layers that has all it names, or else over the view.
func (q *Query) overCheapestLayer(m *Model, compose func(*Query) string) string {
	sql := compose(q)
	if q.SQL != duckDB || m.Layers == nil {
		return sql
	}
	words := sqlWord.FindAllString(sql, -1)
	for _, l := range m.Layers {
		if !slices.ContainsFunc(l.Lacks, func(column string) bool { return slices.Contains(words, column) }) {
			layered := *q
			layered.layer = l.Relation
			return compose(&layered)
		}
	}
	return sql
}
