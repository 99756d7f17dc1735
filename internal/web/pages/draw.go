package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	// maxSteps is the most periods that a chart draws: the latest.
	maxSteps = 400

	nothingHere = "Nothing in this range."
	noAccount   = "no account"
)

// rowsHref leads to the rows behind one of an answer's measures.
func (a answer) rowsHref(measure string, query url.Values) string {
	return a.view.rowsHref(params.With(query, "report", a.Report.Name, "rows", measure, "per", "", "by", "", "totals", ""))
}

// forEveryone asks a report that has a row for each person for one row in their place.
func forEveryone(reportName string, query url.Values) url.Values {
	if report.Find(reportName).Subject == "" {
		return query
	}
	return params.With(query, "totals", "true")
}

// during sets a query's range to these days.
func during(query url.Values, days metric.Range) url.Values {
	return params.With(query, "from", days.Start.Format(time.DateOnly), "to", days.LastDay().Format(time.DateOnly), "by", "")
}

// periodOf gives a row's period, cut to the answer's range.
func (a answer) periodOf(row table.Record) metric.Range {
	if a.By == "all" {
		return a.Range
	}
	date := time.Time(row.Get(report.PeriodColumn).(table.Date))
	period := metric.PeriodAt(a.By, metric.DayIn(date, a.Range.Start.Location()).Start)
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
	case "year":
		return chart.Step{Label: start.Format("2006"), Name: start.Format("2006")}
	case "week":
		return chart.Step{Label: start.Format("2 Jan"), Name: start.Format("Week of 2 Jan 2006"), Year: start.Format("2006")}
	case "day":
		return chart.Step{Label: start.Format("2 Jan"), Name: start.Format("2 Jan 2006"), Year: start.Format("2006")}
	default:
		return chart.Step{Label: "whole range", Name: "Whole range"}
	}
}

func pointOf(cell any, href string) chart.Point {
	value, hasValue := metric.Number(cell)
	return chart.Point{Value: value, HasValue: hasValue, Href: href}
}

func latest(periods []table.Record, count int) []table.Record {
	return periods[max(0, len(periods)-count):]
}

// overTime lays out measures of an answer that has a row for each period.
func (a answer) overTime(kind chart.Kind, measures ...string) chart.Data {
	result, columns := a.table(), a.definitions(measures...)
	data := chart.Data{Kind: kind, Unit: columns[0].Unit}
	for _, column := range columns {
		data.Series = append(data.Series, chart.Series{Name: column.Label})
	}
	for _, row := range latest(result.Records(), maxSteps) {
		step := stepOf(a.By, time.Time(row.Get(report.PeriodColumn).(table.Date)))
		step.IsIncomplete = row.Get(report.CompleteColumn) == false
		data.Steps = append(data.Steps, step)
		for i, name := range measures {
			data.Series[i].Points = append(data.Series[i].Points, pointOf(row.Get(name), a.rowsHref(name, during(a.query, a.periodOf(row)))))
		}
	}
	return data
}

// definitions are the answer's own columns, whose units say if its times are working time.
func (a answer) definitions(measures ...string) []table.Column {
	return a.table().Only(measures...).Columns
}

// timeChart is a block that draws measures by period. It gives its page the field "Split by".
func (a answer) timeChart(title string, span int, kind chart.Kind, measures ...string) *block {
	figures := a.table().Only(append([]string{report.PeriodColumn, report.CompleteColumn}, measures...)...)
	b := drawing(title, span, a.overTime(kind, measures...), figures)
	b.Definitions, b.plot = a.definitions(measures...), &plot{a, measures}
	if len(figures.Rows) > maxSteps {
		b.Note = fmt.Sprintf("The last %d periods. Choose longer ones to see the whole range.", maxSteps)
	}
	return b
}

func drawing(title string, span int, data chart.Data, result *table.Table) *block {
	b := &block{Title: title, Span: span, Chart: chart.Lay(data), download: offering(result)}
	switch {
	case b.Chart != nil:
		b.Figures = gridOf(result, gridOptions{limit: maxSteps})
	case data.HasValues():
		b.Note = "The count is 0 throughout this range."
	default:
		b.Note = nothingHere
	}
	return b
}

// SkipID names the place after a block's marks, so that a keyboard can pass them without script. It is empty if there are none.
func (b *block) SkipID() string {
	hasSparks := slices.ContainsFunc(b.Tiles, func(t tile) bool { return t.Spark != nil })
	if b.Chart == nil && b.Ranks == nil && !hasSparks && (b.Table == nil || b.Table.Class != matrixClass) {
		return ""
	}
	return "after-" + strings.Join(strings.FieldsFunc(strings.ToLower(b.Title), func(r rune) bool { return !unicode.IsLetter(r) }), "-")
}

// rowFilters gives, for a column that names a row, the parameter that filters by it.
var rowFilters = map[string]string{"reviewer": "reviewer", "bot": "reviewer", "author": "author", "repository": "repo", "workflow": "workflow", "job": "job", "label": "label"}

// rowQuery narrows an answer's options to one of its rows.
func (a answer) rowQuery(row table.Record) url.Values {
	query := during(a.query, a.Range)
	for column, parameter := range rowFilters {
		if a.table().Index(column) >= 0 {
			query = params.With(query, parameter, cmp.Or(row.Text(column), metric.Nobody))
		}
	}
	return query
}

// profileHref leads from a name in a column to that account's or repository's own view.
func (v *view) profileHref(column, name string) string {
	switch {
	case name == "":
		return ""
	case column == "bot":
		return v.site.href("/bots", params.With(v.shared, "login", name))
	case column == "workflow" || column == "job":
		return v.site.href("/ci", params.With(v.filters(), column, name))
	case column == "label":
		return v.site.href("/labels", params.With(v.filters(), column, name))
	case column == "repository":
		return v.site.href("/flow", params.With(v.shared, "repo", name))
	default:
		return v.site.href("/people", params.With(v.shared, "login", name))
	}
}

func (v *view) profileLinks(column string) links {
	return links{column: func(row table.Record) string { return v.profileHref(column, row.Text(column)) }}
}

// linkToRows leads from each figure of a measure that is above zero to its rows.
func (a answer) linkToRows(measure string) func(table.Record) string {
	return func(row table.Record) string {
		if value, _ := metric.Number(row.Get(measure)); value > 0 {
			return a.rowsHref(measure, a.rowQuery(row))
		}
		return ""
	}
}

// measureTable is a block that shows a whole-range answer, each figure leading to its rows.
func (v *view) measureTable(title string, a answer) *block {
	subject := a.Report.Subject
	options := gridOptions{columns: []string{subject}, limit: 100, links: v.profileLinks(subject)}
	for _, m := range a.Report.Measures {
		options.columns = append(options.columns, m.Name)
		options.links[m.Name] = a.linkToRows(m.Name)
	}
	isItemCount := func(c table.Column) bool {
		return !slices.Contains(options.columns, c.Name) && slices.ContainsFunc(a.Report.Measures, func(m *metric.Measure) bool { return m.Items().Name == c.Name })
	}
	b := listing(title, Full, a.table().WithoutColumns(isItemCount), options)
	b.Definitions = a.definitions(options.columns[1:]...)
	return b
}
