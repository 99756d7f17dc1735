package cli

import (
	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

func newStatusCommand(a *app) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is stored, how fresh it is, and what is missing",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			parts, _, err := report.Status(command.Context(), a.warehouse(), report.StatusOptions{
				Now:      a.now(),
				Complete: all || !a.isForPeople(),
			})
			if err != nil {
				return err
			}
			var sections []render.Section
			for _, part := range parts {
				sections = append(sections, render.Section{Name: part.Name, Title: part.Title, Table: part.Table, Note: part.Note})
			}
			return a.printSections(sections...)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list every repository's coverage and every gap")
	return command
}
