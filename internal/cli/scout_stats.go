package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const statsBarWidth = 16

func newScoutStatsCommand(a *app) *cobra.Command {
	var filter catalog.Filter
	command := &cobra.Command{
		Use:   "stats",
		Short: "Draw languages, topics, star velocity, scores and what is trending",
		Args:  cobra.NoArgs,
		RunE: a.offline(func(command *cobra.Command, _ []string) error {
			s, err := catalog.Stats(command.Context(), a.warehouse(), a.timed(filter))
			if err != nil {
				return err
			}
			if _, err := a.warnOfLaterStars(command.Context(), filter); err != nil {
				return err
			}
			if a.format == render.Table {
				drawCountBars(s.Languages, "repositories")
				drawCountBars(s.Scores, "repositories")
				drawCountBars(s.Trending, "stars_gained")
				shadeCounts(s.Topics, "emerging", "growing", "established")
			}
			sections := []render.Section{
				{Name: "languages", Title: "Languages (repositories in all: " + termtext.Number(s.Repositories) + ")", Table: s.Languages},
				{Name: "topics", Title: "Topics by age tier", Table: s.Topics},
				{Name: "velocity", Title: "Stars per day of age", Table: s.Velocity},
				{Name: "scores", Title: "Scores", Table: s.Scores},
				{Name: "trending", Title: "Trending in the last 7 days", Table: s.Trending},
			}
			for i, section := range sections {
				if len(a.roundedForPeople(section.Table).Rows) == 0 {
					sections[i].Note = "None."
				}
			}
			if len(s.Trending.Rows) == 0 {
				sections[len(sections)-1].Note += " A trend needs two snapshots, the newer from the last 14 days."
			}
			return a.printSections(sections...)
		}),
	}
	registerKinds(command, &filter)
	return command
}

// largestCount is at least 1, so that it can divide.
func largestCount(result *table.Table, columns ...string) int64 {
	most := int64(1)
	for _, row := range result.Rows {
		for _, column := range columns {
			most = max(most, row[result.Index(column)].(int64))
		}
	}
	return most
}

func drawCountBars(result *table.Table, column string) {
	most, at := largestCount(result, column), result.Index(column)
	result.Columns = append(result.Columns, table.Column{Detail: 1})
	for i, row := range result.Rows {
		result.Rows[i] = append(row, strings.Repeat("█", int((row[at].(int64)*statsBarWidth+most-1)/most)))
	}
}

func shadeCounts(result *table.Table, columns ...string) {
	most, shades := largestCount(result, columns...), []string{"··", "░░", "▒▒", "▓▓", "██"}
	for _, row := range result.Rows {
		for _, column := range columns {
			n := row[result.Index(column)].(int64)
			row[result.Index(column)] = shades[(n*4+most-1)/most] + " " + termtext.Number(int(n))
		}
	}
}
