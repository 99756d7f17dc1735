package cli

import (
	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func newImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Merge another miner's warehouse or a GitHub Scout database, snapshots included",
		Args:  oneArgument("name one DuckDB file to import"),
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
