package pages

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// split is one measure of a chart over time, taken for each group.
type split struct {
	original  *block
	byGroup   answer
	dimension *metric.Parameter
	measure   *metric.Measure
	// rows has each group's periods, and sizes how many items it has in all of them, if any.
	rows  map[string][]table.Record
	sizes map[string]float64
}

func newSplit(original *block, byGroup answer, dimension *metric.Parameter, measure string) split {
	s := split{original, byGroup, dimension, byGroup.Report.Measure(measure), map[string][]table.Record{}, map[string]float64{}}
	items := s.measure.Items().Name
	for _, row := range byGroup.table().Records() {
		group := cmp.Or(row.Text(dimension.Dimension.GroupColumn), metric.None)
		s.rows[group] = append(s.rows[group], row)
		if count, _ := metric.Number(row.Get(items)); count > 0 {
			s.sizes[group] += count
		}
	}
	return s
}

// draw shows these groups. It stacks them only if the stack is as high as the whole, and so never medians or groups that overlap.
func (s split) draw(groups []string) *block {
	whole := s.original.plot.whole.overTime(chart.Lines, s.measure.Name)
	data := chart.Data{Kind: chart.Lines, Unit: whole.Unit, Steps: whole.Steps}
	for _, group := range groups {
		data.Series = append(data.Series, s.seriesOf(group, len(data.Steps)))
	}
	isTotal, wholeSum := s.measure.WhenEmpty() != nil, sumOf(whole.Series...)
	const rounding = 1e-6
	if isTotal && math.Abs(sumOf(data.Series...)-wholeSum) < rounding && s.leftOut(groups) == 0 {
		data.Kind = chart.Stacked
	}
	definitions := s.byGroup.definitions(s.measure.Name)
	title := s.original.Title
	if len(s.original.plot.measures) > 1 {
		title += ": " + definitions[0].Label
	}
	b := drawing(title, Half, data, s.figures())
	b.Definitions, b.plot = definitions, s.original.plot
	if b.Chart != nil {
		b.Chart.HasLegend, b.Chart.HasGroups = true, true
	}
	if leftOut := s.leftOut(groups); leftOut > 0 {
		if b.Chart == nil {
			b.Note = "" // only the groups that are drawn have nothing
		}
		b.addNote(fmt.Sprintf("Only the page's %d largest groups are drawn, which leaves out %s. The CSV has them all.", len(groups), termtext.Number(leftOut)))
	}
	if isTotal && s.sumOfAllGroups(len(data.Steps)) > wholeSum+rounding {
		b.addNote("The groups overlap, so they add up to more than the whole.")
	}
	if slices.ContainsFunc(groups, func(group string) bool { return !s.canList(group) }) {
		b.addNote("Only the groups that the filter names lead to their rows.")
	}
	b.addNote(s.original.Note)
	return b
}

// seriesOf has a point for each of the latest periods, which leads to the group's rows. A group that this chart lacks has no values.
func (s split) seriesOf(group string, steps int) chart.Series {
	series, a := chart.Series{Name: termtext.Line(group), Points: make([]chart.Point, steps)}, s.byGroup
	query := params.With(a.query, s.dimension.Name, group)
	for i, row := range latest(s.rows[group], steps) {
		series.Points[i] = pointOf(row.Get(s.measure.Name), "")
		if s.canList(group) {
			series.Points[i].Href = a.rowsHref(s.measure.Name, during(query, a.periodOf(row)))
		}
	}
	return series
}

// canList is false if a group's rows need two values of one filter at once, as do the items labelled docs among those labelled bug.
func (s split) canList(group string) bool {
	filter := params.List(s.byGroup.query, s.dimension.Name)
	implies := func(value string) bool {
		isBelow := s.dimension.Name == "path" && strings.HasPrefix(group, strings.TrimSuffix(value, "/")+"/")
		return isBelow || strings.EqualFold(value, group)
	}
	return len(filter) == 0 || !s.dimension.Dimension.Overlaps() || slices.ContainsFunc(filter, implies)
}

func (s split) leftOut(drawn []string) (count int) {
	for group := range s.sizes {
		if !slices.Contains(drawn, group) {
			count++
		}
	}
	return count
}

func (s split) sumOfAllGroups(steps int) (sum float64) {
	for _, rows := range s.rows {
		sum += sumOfColumn(latest(rows, steps), s.measure.Name)
	}
	return sum
}

// figures has every group, with the number of items behind a median or a share.
func (s split) figures() *table.Table {
	columns := []string{s.dimension.Dimension.GroupColumn, report.PeriodColumn, report.CompleteColumn, s.measure.Name}
	if s.measure.WhenEmpty() != nil {
		return s.byGroup.table().Only(columns...)
	}
	figures := s.byGroup.table().Only(append(columns, s.measure.Items().Name)...)
	figures.Columns[len(columns)] = table.Column{Name: "items", Unit: table.Count}
	return figures
}

func sumOf(all ...chart.Series) (sum float64) {
	for _, series := range all {
		for _, point := range series.Points {
			sum += point.Value
		}
	}
	return sum
}

func sumOfColumn(rows []table.Record, column string) (sum float64) {
	for _, row := range rows {
		value, _ := metric.Number(row.Get(column))
		sum += value
	}
	return sum
}
