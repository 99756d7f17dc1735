package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	rowsPath    = "/rows"
	rowsPerPage = 50
)

// rowsPage lists the rows behind a figure. Its URL has a report's name and the command line's options.
func rowsPage(v *view) error {
	name, query := v.query.Get("report"), params.With(v.query, "report", "", "page", "", "signal", "", backParameter, "")
	if name == "" {
		return usage.Errorf("this page lists the rows behind a figure: follow a bar or a number to it")
	}
	number, err := params.Number(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	a, shown, err := v.pageOfRows(question{report: name, query: query}, number)
	if err != nil {
		return err
	}
	v.offerWayBack()
	v.Title, v.Summary = capital(cmp.Or(query.Get("rows"), a.Report.Name)), v.scopeOf(a)
	list := v.rowsList(a, shown)
	v.add(list)
	if m := a.Report.Measure(query.Get("rows")); m != nil {
		v.Title = m.Meaning
		list.Figure, err = v.figureOf(a, m)
	}
	if err == nil && v.query.Has("signal") {
		list.Figure, err = v.signalFigure(v.query.Get("signal"))
	}
	if list.Figure == nil && (query.Get("from") != "" || query.Get("to") != "") {
		v.Days = daysOf(a.Range)
	}
	return err
}

// pageOfRows answers with one page of a report's first table, or with the last if there are fewer.
func (v *view) pageOfRows(asked question, number int) (answer, window, error) {
	// Only a plain list of a measure's rows can be cut and counted by the report. Any other table is read whole.
	if asked.query.Has("rows") && asked.query.Get("per") == "" {
		asked.limit, asked.offset = rowsPerPage, (number-1)*rowsPerPage
	}
	answers, err := v.run(asked)
	if err != nil {
		return answer{}, window{}, err
	}
	a := answers[0]
	shown := window{number, rowsPerPage, a.Total}
	if asked.limit == 0 {
		shown.total = len(a.table().Rows)
		shown.number = min(number, shown.lastNumber())
		a.table().Rows = a.table().Rows[shown.start():shown.end()]
	}
	if shown.number > shown.lastNumber() {
		return v.pageOfRows(asked, shown.lastNumber())
	}
	return a, shown, nil
}

func (v *view) rowsList(a answer, shown window) *block {
	sorted := orderOf(a.query.Get("sort"))
	isLargestFirst, _ := params.Flag(a.query, "largest") // the report has refused any other value
	if m := a.Report.Measure(a.query.Get("rows")); m != nil && isLargestFirst {
		sorted = order{m.Value, descending}
	}
	filled := withoutEmptyColumns(a.table())
	rows := a.table().WithoutColumns(func(c table.Column) bool {
		return c.Name != sorted.column && (isLesserTime(c) || filled.Index(c.Name) < 0)
	})
	title := fmt.Sprintf("%s %s", termtext.Number(shown.total), map[bool]string{true: "row", false: "rows"}[shown.total == 1])
	b := partListing(title, rows, gridOptions{zone: v.zone(), sorted: sorted}, a.allRows)
	b.isMainList, b.download = true, a.allRows
	b.Pager = v.pagerOf(b, shown, v.query)
	b.Note = strings.TrimSpace(b.Note + " The same at a terminal: `" + v.commandOf(a) + "`")
	v.linkHeads(b, func(next order) url.Values { return params.With(v.query, "sort", next.String(), "largest", "") })
	return b
}

// figureOf takes the measure over the rows' whole range. It gives nil for rows by group, which explain several figures.
func (v *view) figureOf(rows answer, m *metric.Measure) (*tile, error) {
	if rows.query.Get("per") != "" {
		return nil, nil
	}
	figure := headline{measure: m.Name, title: headingOf(m.Column())}
	whole := params.With(rows.query, "rows", "", "largest", "", "sort", "")
	answers, err := v.run(question{report: rows.Report.Name, query: whole, headlines: []headline{figure}})
	if err != nil {
		return nil, err
	}
	return &tile{Title: figure.title, Value: comparedTile(figure, answers[0].Sections[0], 0).Value, Note: daysOf(rows.Range)}, nil
}

// signalFigure takes a signal that is worked out from the rows, as the top reviewer's share is from the reviews.
func (v *view) signalFigure(name string) (*tile, error) {
	declared := report.Signals(v.site.Project().Signals)
	at := slices.IndexFunc(declared, func(s report.Signal) bool { return s.Name == name })
	if at < 0 {
		return nil, usage.Errorf("there is no signal %.40q: follow one from the overview", name)
	}
	answers, err := v.run(question{report: "signals", query: params.Pick(v.query, filtersOf("signals")...)})
	if err != nil {
		return nil, err
	}
	signals := answers[0].table().Where(func(row table.Record) bool { return row.Text("signal") == name })
	if len(signals.Rows) == 0 {
		return nil, nil
	}
	value := render.Worded(signals, signals.Rows[0], signals.Index("value"))
	return &tile{Title: declared[at].Title, Value: value, Note: daysOf(answers[0].Range)}, nil
}

func withoutEmptyColumns(t *table.Table) *table.Table {
	return t.WithoutColumns(func(c table.Column) bool {
		return !slices.ContainsFunc(t.Records(), func(row table.Record) bool { return row.Get(c.Name) != nil })
	})
}

// isLesserTime picks the times to leave out, to make room for titles. The figure's own times and the main durations stay, and the CSV has all.
func isLesserTime(c table.Column) bool {
	return (strings.HasSuffix(c.Name, "_at") && c.Detail > 0) || (strings.HasSuffix(c.Name, "_hours") && c.Detail > 1)
}

// scopeOf names the report behind a list of rows and its filters, in the filter bar's words.
func (v *view) scopeOf(a answer) string {
	parts := []string{"From the " + a.Report.Name + " report"}
	names := parametersInPageOrder(func(p *metric.Parameter) bool { return p.IsInFilterBar() || p.Name == "as-of" })
	for _, name := range except(names, "from", "to") {
		p := metric.Find(name)
		for _, value := range fieldValues(p, a.query) {
			if f := v.filterField(p, value); f.isSet() {
				parts = append(parts, f.inWords())
			}
		}
	}
	return strings.ReplaceAll(strings.Join(parts, " · "), "`", "'") + "."
}
