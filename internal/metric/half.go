package metric

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// fewestForHalfSQL gives rows of period, group and subgroup, a count of rows, how many people have that count,
// and then their part of the counts that share the scan. A row for each person would be slow to fetch.
func (q *Query) fewestForHalfSQL(s *scan) string {
	perPerson := *q
	perPerson.Subject = "person"
	byPerson := &scan{s.Source, Count, append([]*Measure{s.measures[0].Items()}, s.measures[1:]...)}
	selected, keys := q.cellKeys(q.PeriodOf(q.Period, "dated_at"))
	if slices.Contains(keys, "period_day") {
		selected[0] = "period_day" // the inner query has worked it out
	}
	selected = append(selected, totalName(0), fmt.Sprintf(q.SQL.aggregates[Count], "*"))
	for i := range s.measures[1:] {
		selected = append(selected, fmt.Sprintf(q.SQL.aggregates[Sum], totalName(1+i)))
	}
	return fmt.Sprintf("SELECT %s FROM (%s) GROUP BY %s",
		strings.Join(selected, ", "), perPerson.scanSQL(byPerson, q.relation(s.Model)), strings.Join(append(keys, totalName(0)), ", "))
}

// fillFewestForHalf takes a FewestForHalf measure from those rows, and with it the counts.
func (f *Figures) fillFewestForHalf(s *scan, rows [][]any) error {
	type cell struct {
		day             int64
		group, subgroup string
	}
	peopleByCount := map[cell]map[int64]int64{}
	var shares [][]any
	for _, row := range rows {
		day, _ := row[0].(int64)
		at := cell{day, Text(row[1]), Text(row[2])}
		if peopleByCount[at] == nil {
			peopleByCount[at] = map[int64]int64{}
		}
		peopleByCount[at][row[3].(int64)] = row[4].(int64)
		shares = append(shares, append([]any{day, at.group, at.subgroup, ""}, row[5:]...))
	}
	if err := f.fill(&scan{measures: s.measures[1:]}, shares); err != nil {
		return err
	}
	var figures [][]any
	for at, each := range peopleByCount {
		figures = append(figures, []any{at.day, at.group, at.subgroup, "", fewestForHalf(each)})
	}
	return f.fill(&scan{measures: s.measures[:1]}, figures)
}

// fewestForHalf gives how many of the people with the largest counts make up at least half of their sum.
func fewestForHalf(peopleByCount map[int64]int64) (fewest int64) {
	var total, taken int64
	for count, people := range peopleByCount {
		total += count * people
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(peopleByCount))) {
		for range peopleByCount[count] {
			if 2*taken >= total {
				return fewest
			}
			taken += count
			fewest++
		}
	}
	return fewest
}
