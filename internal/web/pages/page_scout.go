package pages

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/chart"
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
		{Name: "sort", Label: "Sort by", Default: "score", Options: optionsOf("", catalog.Sorts()...)},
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
	if stars := v.query.Get("stars"); found.Total == 0 && stars != "" && !strings.ContainsAny(stars, "<>") && !strings.Contains(stars, "..") {
		list.Note = "None has exactly that many stars."
		list.More = []Link{{Text: "At least " + stars, Href: v.site.href(v.page.path, params.With(v.query, "stars", ">="+stars))}}
	}
	v.add(list)
	return nil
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

func (v *view) scoutList(found catalog.Page, filter catalog.Filter) *block {
	labels := map[string]string{"potential_score": "score", "primary_language": "language", "age_tier": "age", "maturity_tier": "maturity"}
	for i, c := range found.Table.Columns {
		found.Table.Columns[i].Label = labels[c.Name]
		if c.Type == "BIGINT" {
			found.Table.Columns[i].Unit = table.Count
		}
	}
	columns := []string{"name", "potential_score", "stars", "forks", "contributors", "primary_language", "age_tier", "maturity_tier", "description"}
	if sorted := filter.SortColumn(); !strings.Contains(strings.Join(columns, " ")+" ", sorted+" ") {
		columns = append(columns[:len(columns)-1], sorted, "description")
	}
	show := func(row table.Record) string {
		return v.site.href(v.page.path, params.With(nil, "show", row.Text("name")))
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
	return b.defined("Score", "0 to 100, from stars per day, youth, activity, recent growth and the README, against repositories of the same two tiers")
}

// scoutRepository shows how one repository's score comes about, and its stars over time.
func (v *view) scoutRepository(name string) error {
	site := v.site
	explained, err := catalog.Explain(v.ctx, site.Warehouse, name, site.Project().Scout.Weights, site.Moment())
	if err != nil {
		return err
	}
	snapshots, err := catalog.History(v.ctx, site.Warehouse, name)
	if err != nil {
		return err
	}
	byName := catalog.Filter{Texts: map[string][]string{"name": {name}}, Sort: "name", Limit: source.MaxRows}
	found, err := catalog.Search(v.ctx, site.Warehouse, byName)
	if err != nil {
		return err
	}
	own := found.Table.Where(func(row table.Record) bool { return strings.EqualFold(row.Text("name"), name) })
	v.Title = name
	isCurrent := v.summarizeScore(own, explained)
	if len(own.Rows) > 0 {
		// The latest crawl may have passed this repository by.
		checked, _ := own.Records()[0].Get("checked_at").(time.Time)
		v.showAgeOfScores(checked)
	}

	factors := render.NewTable("factor", "measure", "input", "value", "weight", "points")
	factors.Columns[3].Unit, factors.Columns[4].Unit = table.Share, table.Share
	var entries []rank
	for _, f := range explained.Factors {
		factors.Rows = append(factors.Rows, []any{f.Name, f.Measure, f.Input, f.Value, f.Weight, f.Points})
		entries = append(entries, rank{Name: f.Name, Href: "#factors", value: f.Points})
	}
	history := render.NewTable("taken_at", "stars", "forks", "open_issues")
	data := chart.Data{Kind: chart.Lines, Unit: table.Count, Series: []chart.Series{{Name: "stars"}}}
	for i, s := range snapshots {
		history.Rows = append(history.Rows, []any{s.TakenAt, s.Stars, s.Forks, s.OpenIssues})
		if i >= len(snapshots)-maxSteps {
			data.Steps = append(data.Steps, chart.Step{Label: s.TakenAt.Format("2 Jan"), Name: s.TakenAt.Format("2 Jan 2006 15:04")})
			data.Series[0].Points = append(data.Series[0].Points, chart.Point{Value: float64(s.Stars), HasValue: true, Href: "#snapshots"})
		}
	}
	points := ranking("Points from each factor", Half, table.Count, entries, factors).
		defined("Points", "100 × the factor's weight × its value today. They add up to within a point of the score")
	if !isCurrent {
		// They would add up to a second score.
		points = &block{Title: points.Title, Span: Half, Note: "These show once `hubtally scout score` has run."}
		factors = factors.Only("factor", "measure", "input", "value", "weight")
	}
	v.add(
		listing("Repository", Full, own, gridOptions{columns: []string{"name", "description", "primary_language", "license", "topics", "created_at", "pushed_at"}}),
		points,
		drawing("Star history", Half, data, history).defined("Stars", "The count at each snapshot, in turn"),
		listing("Factors", Full-Third, factors, gridOptions{}),
		listing("Snapshots", Third, history, gridOptions{limit: maxSteps}),
	)
	return nil
}
