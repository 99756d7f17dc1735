package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// fewJudged is the number of repositories under which chance moves a correlation by about 0.2 or more.
const fewJudged = 30

func newBacktestCommand(a *app) *cobra.Command {
	var dates int
	command := &cobra.Command{
		Use:     "backtest",
		Short:   "Measure how well the score, the forecast and the plain gain predicted your snapshots",
		Example: "  hubtally scout backtest --dates 12",
		Args:    cobra.NoArgs,
		RunE: a.offline(func(command *cobra.Command, _ []string) error {
			trials, err := catalog.Backtest(command.Context(), a.warehouse(), a.settings.Scout.Weights, a.now(), dates)
			if err != nil {
				return err
			}
			return a.printTrials(trials)
		}),
	}
	command.Flags().IntVar(&dates, "dates", 6, "largest `number` of past dates to test, about a month apart")
	return command
}

func (a *app) printTrials(trials []catalog.Trial) error {
	result := render.NewTable("date", "repositories", "score", "forecast", "gained")
	for _, trial := range trials {
		row := []any{table.Date(trial.Date), trial.Repositories}
		for _, correlation := range []*float64{trial.Score, trial.Forecast, trial.Gained} {
			if correlation == nil {
				row = append(row, nil)
			} else {
				row = append(row, *correlation)
			}
		}
		result.Rows = append(result.Rows, row)
	}
	if err := a.print(a.roundedForPeople(result)); err != nil {
		return err
	}
	a.infof("Each figure is Spearman's correlation with the stars gained in the next 30 days: 1 is the same order, and 0 is chance.")
	if slices.ContainsFunc(trials, func(trial catalog.Trial) bool { return trial.Repositories < fewJudged }) {
		a.warnf("a date with fewer than %d repositories says little, since chance moves its figures a lot", fewJudged)
	}
	return nil
}
