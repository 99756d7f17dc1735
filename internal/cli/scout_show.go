package cli

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// shownSnapshots is how many of the latest snapshots people see.
const shownSnapshots = 15

func newScoutShowCommand(a *app) *cobra.Command {
	var filter catalog.Filter
	command := &cobra.Command{
		Use:     "show OWNER/NAME",
		Short:   "Show one repository's facts, forecast, score factors and star history",
		Example: "  hubtally scout show lunar-newt/haze-proxy --window 7",
		Args:    oneArgument("name one repository, as OWNER/NAME"),
		RunE: a.offline(func(command *cobra.Command, args []string) error {
			profile, err := catalog.Show(command.Context(), a.warehouse(), args[0], a.timed(filter))
			if err != nil {
				return err
			}
			return a.printProfile(profile, filter.Window)
		}),
	}
	registerWindow(command, &filter)
	return command
}

func (a *app) printProfile(p *catalog.Profile, window time.Duration) error {
	facts := render.Section{Name: "repository", Title: p.Facts.Records()[0].Text("name"), Table: p.Facts}
	forecast := render.Section{
		Name: "forecast", Title: "Growth", Note: p.UnknownGrowth(), Table: p.Facts.Only("forecast_stars", "stars_gained", "forecast_growth", "days_measured"),
	}
	factors := render.Section{Name: "factors", Title: "Score factors", Table: a.roundedForPeople(p.Explanation.FactorTable()), Note: factorsNote(p)}
	history := render.Section{Name: "history", Title: "Snapshots", Table: p.History}
	if a.isForPeople() {
		facts.Table, forecast.Table = factsForPeople(p.Facts), growthForPeople(p.Facts, window)
		history.Table, history.Note = historyForPeople(p.History)
	}
	return a.printSections(facts, forecast, factors, history)
}

func factorsNote(p *catalog.Profile) string {
	e := p.Explanation
	if e == nil {
		return "A repository that is gone is not scored."
	}
	note := fmt.Sprintf("They add up to %.1f, in a cohort of %s (%s, %s).", e.Score, termtext.Number(e.CohortSize), e.AgeTier, e.MaturityTier)
	if stored, isScored := p.Facts.Records()[0].Get("potential_score").(float64); !isScored || !e.AgreesWith(stored) {
		note += " Run `hubtally scout score` to store that."
	}
	return note
}

// factsForPeople gives a line to each of the main facts that is known.
func factsForPeople(facts *table.Table) *table.Table {
	facts = facts.Only("description", "url", "homepage_url", "primary_language", "license", "topics", "potential_score", "stars", "forks",
		"open_issues", "open_pull_requests", "contributors", "commits", "latest_release", "is_archived", "is_fork", "created_at", "pushed_at", "checked_at", "gone_at")
	lines := render.NewTable("fact", "value")
	for at, c := range facts.Columns {
		if text := render.Worded(facts, facts.Rows[0], at); text != "" && facts.Rows[0][at] != false {
			lines.Rows = append(lines.Rows, []any{strings.ReplaceAll(c.Name, "_", " "), text})
		}
	}
	return lines
}

func growthForPeople(facts *table.Table, window time.Duration) *table.Table {
	growth := facts.Only("stars_gained", "forecast_stars", "forecast_growth")
	growth.Columns[0].Unit, growth.Columns[2].Unit = table.Count, table.Share
	if forecast, isKnown := growth.Rows[0][1].(float64); isKnown {
		growth.Rows[0][1] = math.Round(forecast)
	}
	lines := render.NewTable("figure", "value")
	for at, name := range []string{"stars gained in " + catalog.GainSpan(facts.Records()[0], window), "stars expected in the next 30 days", "growth expected"} {
		text := "unknown"
		if growth.Rows[0][at] != nil {
			text = render.Worded(growth, growth.Rows[0], at)
		}
		lines.Rows = append(lines.Rows, []any{name, text})
	}
	return lines
}

// historyForPeople adds the gain per day, which compares snapshots that lie unevenly apart.
func historyForPeople(history *table.Table) (lines *table.Table, note string) {
	lines = render.NewTable("taken_at", "stars", "forks", "open_issues", "stars_per_day")
	var earlierAt time.Time
	var earlierStars int64
	for i, row := range history.Records() {
		var perDay any
		takenAt := row.Get("taken_at").(time.Time)
		// Over less than half a day, one star would read as a rush.
		if stars, isKnown := row.Get("stars").(int64); isKnown && takenAt.Sub(earlierAt) >= 12*time.Hour {
			if !earlierAt.IsZero() {
				perDay = math.Round(float64(stars-earlierStars)/takenAt.Sub(earlierAt).Hours()*24*10) / 10
			}
			earlierAt, earlierStars = takenAt, stars
		}
		lines.Rows = append(lines.Rows, append(history.Rows[i], perDay))
	}
	switch total := len(lines.Rows); {
	case total == 0:
		note = "None."
	case total > shownSnapshots:
		lines.Rows = lines.Rows[total-shownSnapshots:]
		note = fmt.Sprintf("The last %d of %s. JSON and CSV have them all.", shownSnapshots, termtext.Number(total))
	}
	return lines, note
}
