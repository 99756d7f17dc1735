package pages

import (
	"cmp"
	"time"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/chart"
)

// scoutRepository shows one repository's growth, its stars over time, and how its score comes about.
func (v *view) scoutRepository(name string) error {
	v.Form = &form{}
	for _, f := range []field{{Name: "show", Label: "Repository"}, windowField} {
		f.Value = cmp.Or(v.query.Get(f.Name), f.Default)
		v.Form.add(f)
	}
	filter, err := v.site.ScoutFilter(v.query)
	if err != nil {
		return err
	}
	profile, err := catalog.Show(v.ctx, v.site.Warehouse, name, filter)
	if err != nil {
		return err
	}
	facts := profile.Facts.Records()[0]
	v.Title = facts.Text("name")
	isCurrent := v.summarizeScore(profile.Facts, profile.Explanation)
	v.showGrowth(facts, filter.Window)
	// The latest crawl may have passed this repository by.
	checked, _ := facts.Get("checked_at").(time.Time)
	v.showAgeOfScores(checked)
	if reason := profile.UnknownGrowth(); reason != "" {
		v.Notices = append(v.Notices, reason)
	}

	markCounts(profile.Facts)
	markCounts(profile.History)
	columns := []string{"name", "stars", "forks", "contributors", "description", "primary_language", "license", "topics", "created_at", "pushed_at"}
	stars := drawing("Star history", Half, chart.Timeline("stars", "#snapshots", v.starReadings(profile.History)), profile.History)
	v.add(listing("Repository", Full, profile.Facts, gridOptions{columns: columns}), stars.defined("Stars", "The count at each snapshot, placed by its time"))
	if profile.Explanation != nil {
		v.addFactors(profile.Explanation, isCurrent)
	}
	v.add(listing("Snapshots", Third, profile.History, gridOptions{limit: scoutPageRows}))
	return nil
}

func (v *view) showGrowth(facts table.Record, window time.Duration) {
	if gained, isKnown := facts.Get("stars_gained").(int64); isKnown {
		v.openWithTiles(countTile("Gained", int(gained), "stars in "+catalog.GainSpan(facts, window), ""))
	}
	if forecast, isKnown := facts.Get("forecast_stars").(float64); isKnown {
		note := "more stars in 30 days"
		if growth, isKnown := facts.Get("forecast_growth").(float64); isKnown {
			note += ", a growth of " + render.Figure(table.Share, growth)
		}
		defineGrowth(v.openWithTiles(tile{Title: "Forecast", Value: forecastText(forecast), Note: note}))
	}
}

func (v *view) addFactors(explained *catalog.Explanation, isCurrent bool) {
	factors := explained.FactorTable()
	factors.Columns[3].Unit, factors.Columns[4].Unit = table.Share, table.Share
	var entries []rank
	for _, f := range explained.Factors {
		entries = append(entries, rank{Name: f.Name, Href: "#factors", value: f.Points})
	}
	points := ranking("Points from each factor", Half, table.Count, entries, factors).
		defined("Points", "100 × the factor's weight × its value today. They add up to within a point of the score")
	if !isCurrent {
		// They would add up to a second score.
		points = &block{Title: points.Title, Span: Half, Note: "These show once `hubtally scout score` has run."}
		factors = factors.Only("factor", "measure", "input", "value", "weight")
	}
	v.add(points, listing("Factors", Full-Third, factors, gridOptions{}))
}
