package pages

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

const scoutPageRows = 50

func scoutPage(v *view) error {
	if name := v.query.Get("show"); name != "" {
		return v.scoutRepository(name)
	}
	v.Form = &form{}
	for _, f := range []field{
		{Name: "name", Label: "Name"}, {Name: "language", Label: "Language"}, {Name: "topic", Label: "Topic"},
		{Name: "stars", Label: "Stars", Hint: ">500 or 100..900"},
		{Name: "tier", Label: "Tier", Options: optionsOf("All tiers", catalog.Tiers()...)},
		{Name: "sort", Label: "Sort by", Default: "score", Options: scoutSorts()},
		windowField,
	} {
		f.Value = cmp.Or(v.query.Get(f.Name), f.Default)
		v.Form.add(f)
	}
	number, err := params.Number(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	filter, err := v.site.ScoutFilter(v.query)
	if err != nil {
		return err
	}
	filter.Limit, filter.Offset = scoutPageRows, (number-1)*scoutPageRows
	found, err := catalog.Search(v.ctx, v.site.Warehouse, filter)
	if err != nil {
		return err
	}
	shown := window{number, scoutPageRows, found.Total}
	if shown.number > shown.lastNumber() {
		shown.number = shown.lastNumber()
		filter.Offset = shown.start()
		found, err = catalog.Search(v.ctx, v.site.Warehouse, filter)
		if err != nil {
			return err
		}
	}
	isSearch := slices.ContainsFunc(slices.Collect(maps.Keys(v.query)), func(name string) bool { return !slices.Contains(sharedFilters(), name) })
	if found.Total == 0 && !isSearch {
		return errNothingSynced
	}
	v.openWithTiles(countTile("Repositories", found.Total, "found by the crawls, under the filters", ""))
	crawled, err := catalog.LastChecked(v.ctx, v.site.Warehouse)
	if err != nil {
		return err
	}
	v.showAgeOfScores(crawled)
	list := v.scoutList(found, filter)
	list.Pager = v.pagerOf(list, shown, v.query)
	v.linkHeads(list, v.scoutSortedBy)
	if err := v.addTrails(list, found.Table, filter); err != nil {
		return err
	}
	if stars := v.query.Get("stars"); found.Total == 0 && stars != "" && !strings.ContainsAny(stars, "<>") && !strings.Contains(stars, "..") {
		list.Note = "None has exactly that many stars."
		list.More = []Link{{Text: "At least " + stars, Href: v.site.href(v.page.path, params.With(v.query, "stars", ">="+stars))}}
	}
	v.add(list)
	return nil
}

// scoutSorts puts the rankings before the many plain fields.
func scoutSorts() []option {
	rankings := []string{"score", "forecast", "gained", "growth"}
	return optionsOf("", slices.Concat(rankings, except(catalog.Sorts(), rankings...))...)
}

// scoutOrder gives the order that a search's sort and reverse come to.
func scoutOrder(filter catalog.Filter) order {
	if (filter.SortColumn() == "name") != filter.Reverse {
		return order{filter.SortColumn(), ascending}
	}
	return order{filter.SortColumn(), descending}
}

func (v *view) scoutSortedBy(wanted order) url.Values {
	for _, sort := range catalog.Sorts() {
		switch wanted {
		case scoutOrder(catalog.Filter{Sort: sort}):
			return params.With(v.query, "sort", sort, "reverse", "")
		case scoutOrder(catalog.Filter{Sort: sort, Reverse: true}):
			return params.With(v.query, "sort", sort, "reverse", "true")
		}
	}
	return nil
}

// markCounts has a query's whole numbers worded as counts.
func markCounts(result *table.Table) {
	for i, c := range result.Columns {
		if c.Type == "BIGINT" {
			result.Columns[i].Unit = table.Count
		}
	}
}

func (v *view) scoutList(found catalog.Page, filter catalog.Filter) *block {
	labels := map[string]string{
		"potential_score": "score", "primary_language": "language", "age_tier": "age", "maturity_tier": "maturity",
		"forecast_stars": "forecast", "stars_gained": "gained", "forecast_growth": "growth",
	}
	for i, c := range found.Table.Columns {
		found.Table.Columns[i].Label = labels[c.Name]
	}
	markCounts(found.Table)
	found.Table.Columns[found.Table.Index("forecast_growth")].Unit = table.Share
	columns := []string{"name", "potential_score", "stars", "stars_gained", "forecast_stars", "forecast_growth", "primary_language", "age_tier", "maturity_tier", "description"}
	if sorted := filter.SortColumn(); !slices.Contains(columns, sorted) {
		columns = append(columns[:len(columns)-1], sorted, "description")
	}
	show := func(row table.Record) string {
		return v.site.href(v.page.path, params.With(params.Pick(v.query, "window", "as-of"), "show", row.Text("name")))
	}
	download := func(ctx context.Context) (*table.Table, error) {
		if found.Total > source.MaxRows && !v.site.isStatic {
			return nil, usage.Errorf("there are over %s rows: filter them, or use `hubtally scout export`", termtext.Number(source.MaxRows))
		}
		all := filter
		all.Limit, all.Offset = source.MaxRows, 0
		page, err := source.Limited(ctx, func(ctx context.Context) (catalog.Page, error) { return catalog.Search(ctx, v.site.Warehouse, all) })
		return page.Table, err
	}
	options := gridOptions{columns: columns, links: links{"name": show}, sorted: scoutOrder(filter)}
	b := partListing("Repositories ("+termtext.Number(found.Total)+")", found.Table, options, download)
	b.isMainList = true
	return defineGrowth(b.defined("Score", "0 to 100, from stars per day, youth, activity, recent growth and the README, against repositories of the same two tiers"))
}
