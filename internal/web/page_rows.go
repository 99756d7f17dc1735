package web

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

const (
	rowsPath    = "/rows"
	rowsPerPage = 200
	maxPage     = 100_000
)

// rowsPage lists the rows behind a figure. Its URL has a report's name and the command line's options.
func rowsPage(v *view) error {
	number, err := numberOf(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	name, query := v.query.Get("report"), with(v.query, "report", "", "page", "")
	if name == "" {
		return usage.Errorf("this page lists the rows behind a figure: follow a bar or a number to it")
	}
	answers, err := v.run(ask{report: name, query: query, limit: rowsPerPage, offset: (number - 1) * rowsPerPage})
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
		v.Title = m.Comment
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

	b := listing(fmt.Sprintf("%s %s", termtext.Number(total), map[bool]string{true: "row", false: "rows"}[total == 1]), full,
		withoutLesserTimes(withoutEmptyColumns(a.table())), gridOptions{zone: v.zone(), limit: rowsPerPage})
	b.More = v.pager(number, total, rowsPerPage)
	b.download = func(ctx context.Context) (result *table.Table, err error) {
		err = limited(ctx, func(ctx context.Context) error {
			result, err = v.site.everyRow(ctx, name, query)
			return err
		})
		return result, err
	}
	v.add(b)
	return nil
}

func (s *Site) everyRow(ctx context.Context, name string, query url.Values) (*table.Table, error) {
	request, err := s.request(name, query)
	if err != nil {
		return nil, err
	}
	request.Limit = maxDownloadRows + 1
	result, err := report.Run(ctx, s.Warehouse, request)
	if err != nil {
		return nil, err
	}
	if len(result.Sections[0].Table.Rows) > maxDownloadRows {
		return nil, usage.Errorf("there are over %s rows: narrow the range, or use the command line", termtext.Number(maxDownloadRows))
	}
	return result.Sections[0].Table, nil
}

// maxDownloadRows bounds what one request may make the server hold.
const maxDownloadRows = 200_000

func withoutEmptyColumns(result *table.Table) *table.Table {
	var kept []int
	for at := range result.Columns {
		if slices.ContainsFunc(result.Rows, func(row []any) bool { return row[at] != nil }) {
			kept = append(kept, at)
		}
	}
	return result.Pick(kept...)
}

// withoutLesserTimes leaves room for titles. The figure's own times and the main durations stay, and the CSV has all.
func withoutLesserTimes(result *table.Table) *table.Table {
	var kept []int
	for at, c := range result.Columns {
		isLesser := (strings.HasSuffix(c.Name, "_at") && c.Detail > 0) || (strings.HasSuffix(c.Name, "_hours") && c.Detail > 1)
		if !isLesser {
			kept = append(kept, at)
		}
	}
	return result.Pick(kept...)
}

// scopeOf says in words what a list of rows is narrowed to.
func scopeOf(query url.Values) string {
	var parts []string
	for _, name := range []string{"from", "to", "team", "repo", "author", "reviewer", "board", "status", "as-of"} {
		if values := wholeOf(query, name); len(values) > 0 {
			parts = append(parts, strings.ReplaceAll(name, "-", " ")+" "+strings.Join(values, " or "))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), "`", "'") + ". "
}

// pager links to the pages before and after this one.
func (v *view) pager(number, total, perPage int) (links []link) {
	to := func(text string, number int) link {
		return link{Text: text, Href: v.site.href(v.page.path, with(v.query, "page", strconv.Itoa(number)))}
	}
	if number > 1 {
		links = append(links, to("← Previous", number-1))
	}
	if number*perPage < total {
		links = append(links, to("Next →", number+1))
	}
	return links
}
