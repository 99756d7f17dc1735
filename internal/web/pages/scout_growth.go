package pages

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/chart"
)

var windowField = field{Name: "window", Label: "Days of gain", Default: "30"}

func defineGrowth(b *block) *block {
	return b.defined("Gained", "The stars gained in the days of gain, up to its latest snapshot").
		defined("Forecast", "The stars that it is expected to gain in 30 days, from its recent gains and its age. It guesses low for one under 90 days old").
		defined("Growth", "The forecast as a share of its stars")
}

// forecastText is in whole stars, since a guess is no more exact than that.
func forecastText(stars float64) string { return termtext.Number(int(math.Round(stars))) }

// starReadings leaves out the snapshots that have no count of stars.
func (v *view) starReadings(snapshots *table.Table) (readings []chart.Reading) {
	zone := v.zone()
	for _, row := range snapshots.Records() {
		if stars, isKnown := row.Get("stars").(int64); isKnown {
			readings = append(readings, chart.Reading{At: row.Get("taken_at").(time.Time).In(zone), Value: float64(stars)})
		}
	}
	return readings
}

// addTrails draws each listed repository's stars beside their count, all on one axis of time, and says where a gain falls short.
func (v *view) addTrails(list *block, repositories *table.Table, filter catalog.Filter) error {
	var ids []string
	short, unknown := 0, 0
	for _, row := range repositories.Records() {
		ids = append(ids, row.Text("id"))
		if catalog.IsShortOf(row, filter.Window) {
			short++
		}
		if row.Get("stars_gained") == nil {
			unknown++
		}
	}
	if ids == nil {
		return nil
	}
	if short > 0 {
		list.addNote(fmt.Sprintf("For %d of these, the snapshots span less than the days of gain, and so does the gain.", short))
	}
	if unknown > 0 {
		list.addNote(fmt.Sprintf("For %d of these, the gain is unknown: it takes two snapshots, one of them recent. Run `hubtally scout poll`.", unknown))
	}
	snapshots, err := catalog.Histories(v.ctx, v.site.Warehouse, ids, filter.Moment)
	if err != nil {
		return err
	}
	all := v.starReadings(snapshots)
	if len(all) == 0 {
		return nil
	}
	from, to := all[0].At, all[len(all)-1].At
	g := list.Table
	at := 1 + slices.IndexFunc(g.Heads, func(head cell) bool { return head.Text == "Stars" })
	g.Heads = slices.Insert(g.Heads, at, cell{Text: "History", Class: "lesser"})
	for i, id := range ids {
		own := v.starReadings(snapshots.Where(func(row table.Record) bool { return row.Text("repository_id") == id }))
		trail := cell{Class: "lesser", Trail: chart.Trail(own, from, to)}
		if trail.Trail != "" {
			trail.Hint = "From " + readingText(own[0]) + " to " + readingText(own[len(own)-1])
		}
		g.Rows[i] = slices.Insert(g.Rows[i], at, trail)
	}
	list.defined("History", "Its stars from "+from.Format("2 Jan 2006")+" to "+to.Format("2 Jan 2006")+". Each line has its own scale, on which a small gain stays low")
	return nil
}

func readingText(r chart.Reading) string {
	return termtext.Number(int(r.Value)) + " on " + r.At.Format("2 Jan 2006")
}
