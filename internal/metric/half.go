package metric

import "slices"

// fewestForHalfSQL gives each person's count of rows, and then their part of the counts that share the scan.
func (q *Query) fewestForHalfSQL(s *scan) string {
	perPerson := *q
	perPerson.Subject = "person"
	byPerson := &scan{s.Source, Count, append([]*Measure{s.measures[0].Items()}, s.measures[1:]...)}
	return perPerson.scanSQL(byPerson, q.relation(s.Model))
}

// fillFewestForHalf takes a FewestForHalf measure from those rows, and with it the counts.
func (f *Figures) fillFewestForHalf(s *scan, rows [][]any) error {
	m, counted := s.measures[0], s.measures[1:]
	type cell struct {
		day             int64
		group, subgroup string
	}
	counts := map[cell][]int64{}
	var shares [][]any
	for _, row := range rows {
		day, _ := row[0].(int64)
		at := cell{day, Text(row[1]), Text(row[2])}
		counts[at] = append(counts[at], row[4].(int64))
		shares = append(shares, append([]any{day, at.group, at.subgroup, ""}, row[5:]...))
	}
	if err := f.fill(&scan{measures: counted}, shares); err != nil {
		return err
	}
	var figures [][]any
	for at, each := range counts {
		figures = append(figures, []any{at.day, at.group, at.subgroup, "", fewestForHalf(each)})
	}
	return f.fill(&scan{measures: []*Measure{m}}, figures)
}

// fewestForHalf gives how many of the largest counts make up at least half of their sum.
func fewestForHalf(counts []int64) (fewest int64) {
	var total, taken int64
	for _, count := range counts {
		total += count
	}
	slices.Sort(counts)
	for _, count := range slices.Backward(counts) {
		if 2*taken >= total {
			break
		}
		taken += count
		fewest++
	}
	return fewest
}
