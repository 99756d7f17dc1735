package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
)

const (
	// maxSteps is the most periods that a chart draws: the latest.
	maxSteps = 400
	maxRanks = 15

	nothingHere = "Nothing in this range."
)

// rowsHref leads to the rows behind one of an answer's measures.
func (a answer) rowsHref(measure string, query url.Values) string {
	return a.site.href(rowsPath, with(query, "report", a.Report.Name, "rows", measure, "per", "", "by", ""))
}

// periodOf gives a row's period, cut to the answer's range.
func (a answer) periodOf(cell func(string) any) report.Range {
	if a.By == "all" {
		return a.Range
	}
	date := time.Time(cell(report.PeriodColumn).(table.Date))
	period := report.PeriodAt(a.By, time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, a.Range.Start.Location()))
	if period.Start.Before(a.Range.Start) {
		period.Start = a.Range.Start
	}
	if period.End.After(a.Range.End) {
		period.End = a.Range.End
	}
	return period
}

func stepOf(by string, start time.Time) chart.Step {
	switch by {
	case "month":
		return chart.Step{Label: start.Format("Jan ’06"), Name: start.Format("Jan 2006")}
	case "quarter":
		quarter := fmt.Sprintf("Q%d", (int(start.Month())+2)/3)
		return chart.Step{Label: quarter + start.Format(" ’06"), Name: quarter + start.Format(" 2006")}
	case "week":
		return chart.Step{Label: start.Format("2 Jan"), Name: start.Format("Week of 2 Jan 2006")}
	case "day":
		return chart.Step{Label: start.Format("2 Jan"), Name: start.Format("2 Jan 2006")}
	default:
		return chart.Step{Label: "whole range", Name: "Whole range"}
	}
}

// overTime lays out measures of an answer that has a row for each period.
func (a answer) overTime(kind chart.Kind, measures ...string) chart.Data {
	result := a.table()
	data := chart.Data{Kind: kind, Unit: a.Report.Measure(measures[0]).Unit}
	for _, name := range measures {
		data.Series = append(data.Series, chart.Series{Name: a.Report.Measure(name).Label})
	}
	for _, row := range result.Rows[max(0, len(result.Rows)-maxSteps):] {
		cell := cellsOf(result, row)
		step := stepOf(a.By, time.Time(cell(report.PeriodColumn).(table.Date)))
		step.IsIncomplete = cell(report.CompleteColumn) == false
		data.Steps = append(data.Steps, step)
		for i, name := range measures {
			point := chart.Point{Href: a.rowsHref(name, during(a.query, a.periodOf(cell)))}
			point.Value, point.HasValue = report.Number(cell(name))
			data.Series[i].Points = append(data.Series[i].Points, point)
		}
	}
	return data
}

func (a answer) definitions(measures ...string) (columns []table.Column) {
	for _, name := range measures {
		columns = append(columns, a.Report.Measure(name).Column)
	}
	return columns
}

// timeChart is a block that draws measures by period.
func (a answer) timeChart(title string, span int, kind chart.Kind, measures ...string) *block {
	table := only(a.table(), append([]string{report.PeriodColumn, report.CompleteColumn}, measures...)...)
	b := drawing(title, span, a.overTime(kind, measures...), table)
	if b.Definitions = a.definitions(measures...); len(table.Rows) > maxSteps {
		b.Note = fmt.Sprintf("The last %d periods. Choose longer ones to see the whole range.", maxSteps)
	}
	return b
}

func drawing(title string, span int, data chart.Data, result *table.Table) *block {
	b := &block{Title: title, Span: span, Chart: chart.Lay(data), download: offering(result)}
	if b.Chart == nil {
		b.Note = nothingHere
	} else {
		b.Figures = gridOf(result, gridOptions{limit: maxSteps})
	}
	return b
}

// ranked is one name's value, before it is drawn.
type ranked struct {
	name, nameHref, href string
	value                float64
}

// ranking is a block of horizontal bars, in the order given.
func ranking(title string, span int, unit table.Unit, entries []ranked, result *table.Table) *block {
	b := &block{Title: title, Span: span, download: offering(result)}
	switch {
	case len(entries) == 0:
		b.Note = nothingHere
		return b
	case len(entries) > maxRanks:
		b.Note, entries = fmt.Sprintf("The first %d of %d. The CSV has them all.", maxRanks, len(entries)), entries[:maxRanks]
	}
	top := max(1e-9, slices.MaxFunc(entries, func(x, y ranked) int { return cmp.Compare(x.value, y.value) }).value)
	for _, e := range entries {
		b.Ranks = append(b.Ranks, rank{e.name, e.nameHref, render.Figure(unit, e.value), e.href, float64(int(1000*max(0, e.value)/top)) / 10})
	}
	return b
}

func largestFirst(entries []ranked) []ranked {
	slices.SortStableFunc(entries, func(x, y ranked) int { return cmp.Compare(y.value, x.value) })
	return entries
}

// lineFilters name the parameter that picks one value of a report's leading column.
var lineFilters = map[string]string{"reviewer": "reviewer", "bot": "reviewer", "author": "author", "repository": "repo"}

// lineQuery narrows an answer's options to one of its rows.
func (a answer) lineQuery(cell func(string) any) url.Values {
	query := during(a.query, a.Range)
	for column, parameter := range lineFilters {
		if a.table().Index(column) >= 0 {
			query = with(query, parameter, cmp.Or(textOf(cell(column)), report.Nobody))
		}
	}
	return query
}

// rankChart is a block that ranks the rows of a whole-range answer by a measure.
func (v *view) rankChart(title string, span int, a answer, by, measure string) *block {
	var entries []ranked
	for _, row := range a.table().Rows {
		cell := cellsOf(a.table(), row)
		if value, ok := report.Number(cell(measure)); ok && (value > 0 || a.Report.Measure(measure).Unit != table.Count) {
			entries = append(entries, ranked{cmp.Or(textOf(cell(by)), "no account"), v.profileHref(by, textOf(cell(by))), a.rowsHref(measure, a.lineQuery(cell)), value})
		}
	}
	b := ranking(title, span, a.Report.Measure(measure).Unit, largestFirst(entries), only(a.table(), by, measure))
	b.Definitions = a.definitions(measure)
	return b
}

// profileHref leads from a name in a column to that account's or repository's own view.
func (v *view) profileHref(column, name string) string {
	shared := pick(v.query, sharedFilters...)
	switch {
	case name == "":
		return ""
	case column == "bot":
		return v.site.href("/bots", with(shared, "login", name))
	case column == "repository":
		return v.site.href("/flow", with(shared, "repo", name))
	default:
		return v.site.href("/people", with(shared, "login", name))
	}
}

// measureTable is a block that shows a whole-range answer, each figure leading to its rows.
func (v *view) measureTable(title string, a answer) *block {
	columns := []string{a.Report.Subject}
	for _, m := range a.Report.Measures {
		columns = append(columns, m.Name)
	}
	b := listing(title, full, a.table(), gridOptions{columns: columns, limit: 100, link: func(column string, cell func(string) any) string {
		if column == a.Report.Subject {
			return v.profileHref(column, textOf(cell(column)))
		}
		if value, _ := report.Number(cell(column)); value > 0 {
			return a.rowsHref(column, a.lineQuery(cell))
		}
		return ""
	}})
	b.Definitions = a.definitions(columns[1:]...)
	return b
}
