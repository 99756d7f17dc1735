package pages

import (
	"context"
	"net/url"
	"slices"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

// list is what a block's table is made from.
type list struct {
	result  *table.Table
	options gridOptions
	// isPart is set if result is only some of the rows, so that sorting it would mislead.
	isPart bool
}

// listing is a block that shows a whole result. The visitor can sort it, turn its pages and download it.
func listing(title string, span int, result *table.Table, options gridOptions) *block {
	if len(result.Rows) == 0 {
		return &block{Title: title, Span: span, Note: "None."}
	}
	return &block{Title: title, Span: span, Table: gridOf(result, options), list: &list{result: result, options: options}, download: offering(result)}
}

// partListing is a listing of some of a result's rows. Its caller gives it a Pager, and sorts at the source.
func partListing(title string, part *table.Table, options gridOptions, all func(context.Context) (*table.Table, error)) *block {
	b := listing(title, Full, part, options)
	if b.list != nil {
		b.list.isPart, b.download = true, all
	}
	return b
}

// topRows is a block of an answer that lists the first of a measure's rows. The rest are on the Rows page.
func (a answer) topRows(title, toRest string, options gridOptions) *block {
	b := partListing(title, a.table(), options, a.allRows)
	if b.list != nil && a.Total > len(a.table().Rows) {
		b.Pager = &pager{Position: window{number: 1, size: len(a.table().Rows), total: a.Total}.String()}
		b.Pager.add(toRest, "", a.rowsHref(a.query.Get("rows"), a.query))
	}
	return b
}

// allRows asks an answer's question again, with no limit.
func (a answer) allRows(ctx context.Context) (*table.Table, error) {
	all, err := source.Limited(ctx, func(ctx context.Context) (*report.Result, error) { return a.site.Report(ctx, a.Report.Name, a.query) })
	if err != nil {
		return nil, err
	}
	return all.Sections[0].Table, nil
}

// arrangeLists sorts and cuts each table, ranking and list of epics. The URL's sort and page apply to the block that its list names.
func (v *view) arrangeLists() error {
	for _, b := range v.Blocks {
		var asked url.Values
		if v.query.Get("list") == b.listName() {
			asked = v.query
		}
		var err error
		switch {
		case b.list != nil && !b.list.isPart:
			err = v.arrangeTable(b, asked)
		case b.Ranks != nil:
			b.Ranks, err = cutToPage(v, b, asked, b.Ranks, maxRanks)
		case b.Epics != nil:
			b.Epics, err = cutToPage(v, b, asked, b.Epics, epicsPerPage)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *view) arrangeTable(b *block, asked url.Values) error {
	result, options := b.list.result, b.list.options
	shown, err := windowOf(asked, len(b.Table.Rows), len(result.Rows))
	if err != nil {
		return err
	}
	sorted, rows := orderOf(asked.Get("sort")), result.Rows
	if sorted.column != "" {
		at := result.Index(sorted.column)
		if at < 0 || !slices.Contains([]string{"", ascending, descending}, sorted.direction) {
			return usage.Errorf("this table cannot be sorted by %.40q: take sort out of the address, and click a column's heading", asked.Get("sort"))
		}
		rows = slices.Clone(rows)
		report.SortRows(rows, at, sorted.direction)
	}
	if asked != nil {
		options.limit, options.sorted = 0, sorted
		b.Table = gridOf(&table.Table{Columns: result.Columns, Rows: rows[shown.start():shown.end()]}, options)
	}
	query := params.With(v.query, "list", b.listName(), "sort", asked.Get("sort"))
	b.Pager = v.pagerOf(b, shown, query)
	// Figures in different units have no order.
	hasMixedUnits := slices.ContainsFunc(result.Columns, func(c table.Column) bool { return c.Unit == table.ByRow })
	if len(rows) > 1 && !hasMixedUnits {
		v.linkHeads(b, func(next order) url.Values { return params.With(query, "sort", next.String()) })
	}
	return nil
}

// cutToPage gives the asked page of a block's entries, which have one fixed order, and sets its Pager.
func cutToPage[T any](v *view, b *block, asked url.Values, entries []T, size int) ([]T, error) {
	shown, err := windowOf(asked, size, len(entries))
	if err != nil {
		return nil, err
	}
	b.Pager = v.pagerOf(b, shown, params.With(v.query, "list", b.listName(), "sort", ""))
	return entries[shown.start():shown.end()], nil
}
