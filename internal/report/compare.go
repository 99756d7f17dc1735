package report

import (
	"math"

	"github.com/hubtally/hubtally/internal/table"
)

var comparisonColumns = []table.Column{
	{Name: "measure"},
	{Name: "value", Unit: table.ByRow},
	{Name: "previous", Unit: table.ByRow},
	{Name: "change", Unit: table.Change},
	{Name: "unit"},
	{Name: CompleteColumn},
}

// compare sets each measure over the range beside its value over the range before.
func (s *session) compare(measures []*Measure) (*table.Table, error) {
	// A range that runs on into the future is compared by the days that it has had.
	if today := PeriodAt("day", s.now); s.span.End.After(today.End) && s.span.Start.Before(today.End) {
		s.span.End = today.End
	}
	both, err := s.withEarlier(2).figures(measures)
	if err != nil {
		return nil, err
	}
	isComplete := both.isComplete(both.span, s.covered(""))
	result := &table.Table{Columns: append(s.lineColumns(), comparisonColumns...)}
	for _, l := range both.lines {
		for _, m := range measures {
			value, previous := both.value(l, 1, m), both.value(l, 0, m)
			result.Rows = append(result.Rows, append(s.lineCells(l), m.Name, value, previous, change(value, previous), string(m.Unit), isComplete))
		}
	}
	return result, nil
}

// change is the difference as a share of the earlier value, or nil where there is none to divide by.
func change(value, previous any) any {
	now, hasNow := Number(value)
	before, _ := Number(previous)
	if !hasNow || before == 0 {
		return nil
	}
	return (now - before) / math.Abs(before)
}
