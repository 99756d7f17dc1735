package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func newScoutCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "scout",
		Short: "Find every repository that matches a search, keep them fresh, and rank them",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newCrawlCommand(a), newPollCommand(a), newScoreCommand(a), newBacktestCommand(a), newTopCommand(a), newScoutStatsCommand(a),
		newScoutSearchCommand(a), newScoutShowCommand(a), newScoutExportCommand(a), newImportCommand(a), newCleanCommand(a))
	return command
}

// offline makes the RunE of a verb that works on the stored catalog.
func (a *app) offline(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(command, args); err != nil {
			return err
		}
		err := run(command, args)
		if errors.Is(err, warehouse.ErrMissing) {
			return fmt.Errorf("%w at %s: run `hubtally scout crawl` or `hubtally scout import FILE` to fill one", warehouse.ErrMissing, a.settings.DB)
		}
		return err
	}
}

func newImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Merge a CSV or Parquet file of snapshots, another warehouse or a GitHub Scout database",
		Args:  oneArgument("name one CSV, Parquet or DuckDB file to import"),
		RunE: a.offline(func(command *cobra.Command, args []string) error {
			result, err := catalog.Import(command.Context(), a.warehouse(), args[0], a.settings.Scout.Weights, a.now())
			if err != nil {
				return err
			}
			if result.Unreadable > 0 {
				a.warnf("rows left out for want of an id, a name or a snapshot's time: %s", termtext.Number(result.Unreadable))
			}
			return a.printRow([]string{"new", "updated", "snapshots"}, result.New, result.Updated, result.Snapshots)
		}),
	}
}
