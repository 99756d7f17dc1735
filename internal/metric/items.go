package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Item is one row behind a measure, in the query's range or in the one before.
type Item struct {
	IsLatest bool
	// Batch is shared by the items of a range that come and go together, such as one pull request's reviews. It is less than len(Items.All).
	Batch int
	// Value is what it adds to the measure, or to a ratio's Part, and Whole what it adds to a ratio's Whole. NaN is nothing.
	Value, Whole float64
	// Stages has its time in each of the measure's Stages, or NaN.
	Stages []float64
}

// Items are the rows behind a measure in two ranges, so that it can be taken again of any part of them.
type Items struct {
	Measure *Measure
	// All are in the order of their Value.
	All    []Item
	Stages []Stage
	Groups []ItemGroup
	// Unread are the dimensions that have no Groups because a sync has yet to read them for some item.
	Unread []string
}

// CanReadItems reports whether the measure follows from the rows of a range alone, each with a value of its own.
func (m *Measure) CanReadItems() bool {
	isOfRange := func(term *Measure, aggregates ...Aggregate) bool {
		return slices.Contains(aggregates, term.Aggregate) && !term.Source.IsOfPresent && term.Source.OlderThan == 0
	}
	if m.Aggregate == Ratio {
		return isOfRange(m.Part, Count, Sum, Mean) && isOfRange(m.Whole, Count, Sum, Mean) && m.Part.Model() == m.Whole.Model()
	}
	return isOfRange(m, Count, Sum, Mean, Median, P90, Distinct)
}

// ReadItems reads a measure's rows in the query's range and the one before, with their groups in these dimensions. Only DuckDB can.
func (q *Query) ReadItems(m *Measure, dimensions []*Parameter) (*Items, error) {
	items := &Items{Measure: m, Stages: stagesOf(m)}
	err := q.onEachClock(func(q *Query) error {
		copied, err := q.Copy(q.itemsSQL(m))
		if err != nil {
			return err
		}
		if err := items.readValues(q, copied); err != nil {
			return err
		}
		for _, p := range dimensions {
			if err := items.readGroups(*q, p, copied); err != nil {
				return err
			}
		}
		return nil
	})
	return items, err
}

// itemsSQL gives the model's rows, once for each range that they count in, numbered from 0.
func (q *Query) itemsSQL(m *Measure) string {
	terms, values := []*Measure{m}, []string{"NULL", "NULL"}
	if m.Aggregate == Ratio {
		terms = []*Measure{m.Part, m.Whole}
	}
	var either []string
	for i, term := range terms {
		q.noteMeasure(term)
		at := term.Source.Time
		counts := All(q.where(term.Source), term.Where, q.WithEarlier(2).SinceStart(at), q.BeforeEnd(at))
		either = append(either, "("+counts+")")
		values[i] = fmt.Sprintf(q.SQL.pick, All(counts, "is_latest = ("+q.SinceStart(at)+")"), q.itemValue(term), "NULL")
	}
	// Ties are ordered too, so that a seeded resampling gives the same answer each time.
	return fmt.Sprintf(`
		SELECT *, row_number() OVER (ORDER BY own_value, whole_value, is_latest, %s, url) - 1 AS item_number
		FROM (
			SELECT *, (%s)::DOUBLE AS own_value, (%s)::DOUBLE AS whole_value
			FROM (FROM %s WHERE %s), (VALUES (false), (true)) ranges(is_latest)
		) WHERE coalesce(own_value, whole_value) IS NOT NULL`,
		cmp.Or(m.Whole, m).Source.Time, values[0], values[1], q.countedRows(m.Model()), strings.Join(either, " OR "))
}

// itemValue gives a row's value as a number. For a distinct count, any number will do that equal values share.
func (q *Query) itemValue(m *Measure) string {
	value := cmp.Or(q.value(m), "1")
	switch m.Aggregate {
	case Count:
		return fmt.Sprintf(q.SQL.pick, "("+value+") IS NOT NULL", "1", "NULL")
	case Distinct:
		return fmt.Sprintf(q.SQL.pick, "("+value+") IS NOT NULL", "hash("+value+")", "NULL")
	}
	return value
}

// batchOf gives what the items of one Batch have in common.
func batchOf(m *Measure) string {
	if m.Aggregate == Distinct {
		return "own_value"
	}
	return cmp.Or(map[*Model]string{Acts: "pull_request_id", ShippedPullRequests: "deployment_id"}[m.Model()], "item_number")
}

func (items *Items) readValues(q *Query, copied string) error {
	selected := []string{"is_latest", "min(item_number) OVER (PARTITION BY is_latest, " + batchOf(items.Measure) + ")", "own_value", "whole_value"}
	for _, stage := range items.Stages {
		selected = append(selected, "("+stage.hours+") "+items.Measure.Scale)
	}
	if items.Stages != nil && items.Measure.Model() != PullRequests {
		copied += " LEFT JOIN " + PullRequests.Name + " USING (id)"
	}
	rows, err := q.Select("SELECT " + strings.Join(selected, ", ") + " FROM " + copied + " ORDER BY item_number")
	items.All = make([]Item, len(rows))
	for i, row := range rows {
		numbers := make([]float64, len(row)-2)
		for at, cell := range row[2:] {
			numbers[at] = math.NaN()
			if number, ok := Number(cell); ok {
				numbers[at] = number
			}
		}
		items.All[i] = Item{IsLatest: IsTrue(row[0]), Batch: int(row[1].(int64)), Value: numbers[0], Whole: numbers[1], Stages: numbers[2:]}
	}
	return err
}
