package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/warehouse"
)

func newScoutCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "scout",
		Short: "Find every repository that matches a search, keep them fresh, and rank them",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newCrawlCommand(a), newPollCommand(a), newScoreCommand(a), newTopCommand(a), newScoutStatsCommand(a),
		newScoutSearchCommand(a), newScoutExportCommand(a), newImportCommand(a), newCleanCommand(a))
	return command
}

// offline makes the RunE of a verb that works on the stored catalog.
func (a *app) offline(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(command); err != nil {
			return err
		}
		err := run(command, args)
		if errors.Is(err, warehouse.ErrMissing) {
			return fmt.Errorf("%w at %s: run `hubtally scout crawl` or `hubtally scout import FILE` to fill one", warehouse.ErrMissing, a.settings.DB)
		}
		return err
	}
}
