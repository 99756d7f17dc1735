package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func newScoreCommand(a *app) *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   "score",
		Short: "Give every stored repository its tiers and a score from 0 to 100",
		Args:  cobra.NoArgs,
		RunE: a.offline(func(command *cobra.Command, _ []string) error {
			if name != "" {
				return a.explainScore(command.Context(), name)
			}
			scored, err := catalog.ScoreAt(command.Context(), a.warehouse(), a.settings.Scout.Weights, a.moment())
			if err != nil {
				return err
			}
			return a.printRow([]string{"scored"}, scored)
		}),
	}
	command.Flags().StringVar(&name, "explain", "", "show each factor of the repository `OWNER/NAME`, and store nothing")
	return command
}

func (a *app) explainScore(ctx context.Context, name string) error {
	e, err := catalog.Explain(ctx, a.warehouse(), name, a.settings.Scout.Weights, a.moment())
	if err != nil {
		return err
	}
	defer a.infof("%s scores %.2f. Its cohort is %s and %s, of size %s.", termtext.Line(name), e.Score, e.AgeTier, e.MaturityTier, termtext.Number(e.CohortSize))
	return a.print(a.roundedForPeople(e.FactorTable()))
}

// roundedForPeople cuts a table's fractions to two places, except in the formats that programs read.
func (a *app) roundedForPeople(result *table.Table) *table.Table {
	if !a.isForPeople() {
		return result
	}
	for _, row := range result.Rows {
		for i, cell := range row {
			if value, ok := cell.(float64); ok {
				row[i] = math.Round(value*100) / 100
			}
		}
	}
	return result
}
