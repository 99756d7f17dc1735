package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func newImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Merge another miner's warehouse or a GitHub Scout database, snapshots included",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one DuckDB file to import")
			}
			return nil
		},
		RunE: a.offline(func(command *cobra.Command, args []string) error {
			result, err := catalog.Import(command.Context(), a.warehouse(), args[0], a.settings.Scout.Weights, a.now())
			if err != nil {
				return err
			}
			if result.Unreadable > 0 {
				a.warnf("rows left out for want of an id, a name or a snapshot's time: %s", termtext.Number(result.Unreadable))
			}
			table := render.NewTable("new", "updated", "snapshots")
			table.Rows = append(table.Rows, numbers(result.New, result.Updated, result.Snapshots))
			return a.print(table)
		}),
	}
}
