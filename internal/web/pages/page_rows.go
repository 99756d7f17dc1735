package pages

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	rowsPath    = "/rows"
	rowsPerPage = 200
	maxPage     = 100_000
)

// rowsPage lists the rows behind a figure. Its URL has a report's name and the command line's options.
func rowsPage(v *view) error {
	number, err := params.Number(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	name, query := v.query.Get("report"), params.With(v.query, "report", "", "page", "")
	if name == "" {
		return usage.Errorf("this page lists the rows behind a figure: follow a bar or a number to it")
	}
	answers, err := v.run(question{report: name, query: query, limit: rowsPerPage, offset: (number - 1) * rowsPerPage})
	if err != nil {
		return err
	}
	a := answers[0]
	total := a.Total
	if !query.Has("rows") {
		total = len(a.table().Rows)
	}
	v.Title = capital(a.Report.Name)
	if m := a.Report.Measure(query.Get("rows")); m != nil {
		v.Title = m.Meaning
	} else if query.Has("rows") {
		v.Title = capital(query.Get("rows"))
	}
	var options []string
	for _, key := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[key] {
			options = append(options, "--"+key+"="+termtext.ShellWord(value))
		}
	}
	v.Summary = scopeOf(query) + "The same at a terminal: `hubtally report " + a.Report.Name + " " + strings.ReplaceAll(strings.Join(options, " "), "`", "'") + "`"

	b := listing(fmt.Sprintf("%s %s", termtext.Number(total), map[bool]string{true: "row", false: "rows"}[total == 1]), Full,
		withoutEmptyColumns(a.table()).WithoutColumns(isLesserTime), gridOptions{zone: v.zone(), limit: rowsPerPage})
	b.More = v.pager(number, total, rowsPerPage)
	b.download = func(ctx context.Context) (*table.Table, error) {
		all, err := source.Limited(ctx, func(ctx context.Context) (*report.Result, error) { return v.site.Report(ctx, name, query) })
		if err != nil {
			return nil, err
		}
		return all.Sections[0].Table, nil
	}
	v.add(b)
	return nil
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

// scopeOf says in words what a list of rows is narrowed to.
func scopeOf(query url.Values) string {
	var parts []string
	filters := parametersInPageOrder(func(p *metric.Parameter) bool { return p.Dimension != nil })
	for _, name := range slices.Concat([]string{"from", "to"}, filters, []string{"as-of"}) {
		if values := params.Values(query, name); len(values) > 0 {
			parts = append(parts, strings.ReplaceAll(name, "-", " ")+" "+strings.Join(values, " or "))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), "`", "'") + ". "
}

// pager links to the pages before and after this one.
func (v *view) pager(number, total, perPage int) (links []Link) {
	to := func(text string, number int) Link {
		return Link{Text: text, Href: v.site.href(v.page.path, params.With(v.query, "page", strconv.Itoa(number)))}
	}
	if number > 1 {
		links = append(links, to("← Previous", number-1))
	}
	if number*perPage < total {
		links = append(links, to("Next →", number+1))
	}
	return links
}
