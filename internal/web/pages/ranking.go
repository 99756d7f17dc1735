package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

const maxRanks = 15

// rank is one horizontal bar.
type rank struct {
	Name, NameHref, Href string
	value                float64
	// Items is how many items a median rests on, if the question wanted that.
	Items string
	// Value and Width are set by ranking.
	Value string
	Width float64
}

// Owner is a repository's name up to its slash, where a long one wraps. A name such as "CI / test" has none.
func (r rank) Owner() string {
	if strings.Contains(r.Name, " ") {
		return ""
	}
	return r.Name[:strings.Index(r.Name, "/")+1]
}

// Rest is the name after Owner.
func (r rank) Rest() string { return strings.TrimPrefix(r.Name, r.Owner()) }

// ranking is a block of horizontal bars, in the order given.
func ranking(title string, span int, unit table.Unit, entries []rank, result *table.Table) *block {
	b := &block{Title: title, Span: span, download: offering(result)}
	if len(entries) == 0 {
		b.Note = nothingHere
		return b
	}
	top := max(1e-9, slices.MaxFunc(entries, func(x, y rank) int { return cmp.Compare(x.value, y.value) }).value)
	for _, e := range entries {
		e.Value, e.Width = render.Figure(unit, e.value), float64(int(1000*max(0, e.value)/top))/10
		b.Ranks = append(b.Ranks, e)
	}
	return b
}

func largestFirst(entries []rank) []rank {
	slices.SortStableFunc(entries, func(x, y rank) int { return cmp.Compare(y.value, x.value) })
	return entries
}

// rankChart is a block that ranks the rows of a whole-range answer by a measure.
func (v *view) rankChart(title string, span int, a answer, by, measure string) *block {
	var entries []rank
	definitions := a.definitions(measure)
	unit, items := definitions[0].Unit, a.Report.Measure(measure).Items().Name
	for _, row := range a.table().Records() {
		value, hasValue := metric.Number(row.Get(measure))
		if !hasValue || (value <= 0 && unit == table.Count) {
			continue
		}
		one := rank{Name: cmp.Or(row.Text(by), noAccount), NameHref: v.profileHref(by, row.Text(by)), Href: a.rowsHref(measure, a.rowQuery(row)), value: value}
		if items != measure && a.table().Index(items) >= 0 {
			count, _ := metric.Number(row.Get(items))
			one.Items = render.Figure(table.Count, count)
		}
		entries = append(entries, one)
	}
	download := a.table().Only(by, measure)
	slices.SortStableFunc(download.Rows, func(x, y []any) int {
		first, _ := metric.Number(x[len(x)-1])
		second, _ := metric.Number(y[len(y)-1])
		return cmp.Compare(second, first)
	})
	b := ranking(title, span, unit, largestFirst(entries), download)
	b.Definitions = definitions
	return b
}
