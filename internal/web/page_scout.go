package web

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/chart"
)

const scoutPageRows = 50

// scoutFilter reads a search from a URL, whose parameters have the names of `scout search`'s flags.
func (s *Site) scoutFilter(query url.Values) (f catalog.Filter, err error) {
	f = catalog.Filter{
		Name: query.Get("name"), Query: query.Get("query"), Language: query.Get("language"), License: query.Get("license"),
		Label: query.Get("label"), Topic: query.Get("topic"), Tiers: listOf(query, "tier"), Sort: query.Get("sort"),
		Ranges: map[string]string{}, PublicOnly: s.PublicOnly,
	}
	for _, fields := range []map[string]string{catalog.Counts, catalog.Dates} {
		for name := range fields {
			if bounds := strings.TrimSpace(query.Get(name)); bounds != "" {
				f.Ranges[name] = bounds
			}
		}
	}
	for name, into := range map[string]**bool{"fork": &f.IsFork, "archived": &f.IsArchived} {
		if query.Get(name) != "" {
			isSet, err := flagOf(query, name)
			if *into = &isSet; err != nil {
				return f, err
			}
		}
	}
	f.Reverse, err = flagOf(query, "reverse")
	return f, err
}

func scoutPage(v *view) error {
	if name := v.query.Get("show"); name != "" {
		return v.scouted(name)
	}
	number, err := numberOf(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	filter, err := v.site.scoutFilter(v.query)
	if err != nil {
		return err
	}
	filter.Limit, filter.Offset = scoutPageRows, (number-1)*scoutPageRows
	found, err := catalog.Search(v.ctx, v.site.Warehouse, filter)
	if err != nil {
		return err
	}
	v.Form = &form{Kept: with(v.query, "page", "")}
	for _, f := range []field{
		{Name: "name", Label: "Name"}, {Name: "language", Label: "Language"}, {Name: "topic", Label: "Topic"},
		{Name: "stars", Label: "Stars", Hint: ">500 or 100..900"},
		{Name: "tier", Label: "Tier", Options: optionsOf("All tiers", catalog.Tiers()...)},
		{Name: "sort", Label: "Sort by", Value: "score", Options: optionsOf("", catalog.Sorts()...)},
	} {
		f.Value = cmp.Or(v.query.Get(f.Name), f.Value)
		v.Form.add(f)
	}
	if found.Total == 0 && len(with(v.query, "team", "", "repo", "", "from", "", "to", "", "by", "", "tz", "")) == 0 {
		return errNothingSynced
	}
	v.add(v.scoutList(found, filter))
	v.Blocks[0].More = v.pager(number, found.Total, scoutPageRows)
	return nil
}

func (v *view) scoutList(found catalog.Page, filter catalog.Filter) *block {
	for i, c := range found.Table.Columns {
		label := map[string]string{"potential_score": "score", "primary_language": "language", "age_tier": "age", "maturity_tier": "maturity"}[c.Name]
		if found.Table.Columns[i].Label = label; c.Type == "BIGINT" {
			found.Table.Columns[i].Unit = table.Count
		}
	}
	columns := []string{"name", "potential_score", "stars", "forks", "contributors", "primary_language", "age_tier", "maturity_tier", "description"}
	if sorted := filter.SortColumn(); !strings.Contains(strings.Join(columns, " ")+" ", sorted+" ") {
		columns = append(columns[:len(columns)-1], sorted, "description")
	}
	b := listing(termtext.Number(found.Total)+" repositories", full, found.Table, gridOptions{columns: columns, link: func(column string, cell func(string) any) string {
		if column == "name" {
			return v.site.href(v.page.path, with(nil, "show", textOf(cell("name"))))
		}
		return ""
	}})
	b.download = func(ctx context.Context) (*table.Table, error) {
		if found.Total > maxDownloadRows && !v.site.isStatic {
			return nil, usage.Errorf("there are over %s rows: filter them, or use `hubtally scout export`", termtext.Number(maxDownloadRows))
		}
		all := filter
		all.Limit, all.Offset = maxDownloadRows, 0
		var page catalog.Page
		err := limited(ctx, func(ctx context.Context) (err error) {
			page, err = catalog.Search(ctx, v.site.Warehouse, all)
			return err
		})
		return page.Table, err
	}
	return b.defined("Score", "0 to 100, from stars per day, youth, activity, recent growth and the README, against repositories of the same two tiers")
}

// scouted shows how one repository's score comes about, and its stars over time.
func (v *view) scouted(name string) error {
	site := v.site
	explained, err := catalog.Explain(v.ctx, site.Warehouse, name, site.PublicOnly, site.Project().Scout.Weights, v.now())
	if err != nil {
		return err
	}
	snapshots, err := catalog.History(v.ctx, site.Warehouse, name, site.PublicOnly)
	if err != nil {
		return err
	}
	found, err := catalog.Search(v.ctx, site.Warehouse, catalog.Filter{Name: name, PublicOnly: site.PublicOnly, Sort: "name", Limit: scoutPageRows})
	if err != nil {
		return err
	}
	own := where(found.Table, func(cell func(string) any) bool { return strings.EqualFold(textOf(cell("name")), name) })
	v.Title = name
	v.Summary = fmt.Sprintf("Score %.1f, among %s %s repositories of %s maturity.", explained.Score, termtext.Number(explained.CohortSize),
		strings.ToLower(explained.AgeTier), strings.ToLower(explained.MaturityTier))

	factors := render.NewTable("factor", "measure", "input", "value", "weight", "points")
	factors.Columns[3].Unit, factors.Columns[4].Unit = table.Share, table.Share
	var entries []ranked
	for _, f := range explained.Factors {
		factors.Rows = append(factors.Rows, []any{f.Name, f.Measure, f.Input, f.Value, f.Weight, f.Points})
		entries = append(entries, ranked{name: f.Name, href: "#factors", value: f.Points})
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
	v.add(
		listing("Repository", full, own, gridOptions{columns: []string{"name", "description", "primary_language", "license", "topics", "created_at", "pushed_at"}}),
		ranking("Points from each factor", half, table.Count, entries, factors).defined("Points", "100 × the factor's weight × its value"),
		drawing("Star history", half, data, history).defined("Stars", "The count at each snapshot, in turn"),
		listing("Factors", half, factors, gridOptions{}),
		listing("Snapshots", half, history, gridOptions{limit: maxSteps}),
	)
	return nil
}
