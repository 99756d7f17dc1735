package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/usage"
)

func newForgetCommand(a *app) *cobra.Command {
	var execute bool
	command := &cobra.Command{
		Use:   "forget TARGET",
		Short: "Stop syncing an owner or a repository, and delete its rows",
		Args:  oneArgument("name one owner or repository to forget"),
		RunE: func(command *cobra.Command, args []string) error {
			endpoint, err := a.endpoint()
			if err != nil {
				return usage.Mark(err)
			}
			name, err := mirror.ParseName(args[0], endpoint.WebHost())
			if err != nil {
				return usage.Mark(err)
			}
			forgotten, err := mirror.Forget(command.Context(), a.warehouse(), name, execute)
			if err != nil {
				return err
			}
			table := render.NewTable("table", "rows")
			for _, removal := range forgotten.Removals {
				table.Rows = append(table.Rows, []any{removal.Table, removal.Rows})
			}
			err = a.print(table)
			a.explainForgetting(name, forgotten, execute)
			return err
		},
	}
	command.Flags().BoolVar(&execute, "execute", false, "delete the rows, which cannot be undone")
	return command
}

func (a *app) explainForgetting(name mirror.Name, forgotten *mirror.Forgotten, executed bool) {
	switch {
	case !executed:
		a.infof("Nothing was deleted. To delete these rows: hubtally forget %s --execute", name)
	case forgotten.ExcludedFrom != "":
		a.infof("Forgot %s. Syncs of %s leave it out until you sync it by name.", name, forgotten.ExcludedFrom)
	default:
		a.infof("Forgot %s.", name)
	}
	if slices.ContainsFunc(a.settings.Targets, func(text string) bool {
		configured, err := mirror.ParseName(text, "")
		return err == nil && name.Contains(configured)
	}) {
		a.warnf("%s has it under targets: remove it there, or the next sync brings it back", a.settings.File)
	}
}
