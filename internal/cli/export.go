package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var exportFormats = []string{string(warehouse.Parquet), string(warehouse.CSV), string(warehouse.JSONL)}

func newExportCommand(a *app) *cobra.Command {
	var format string
	var options warehouse.ExportOptions
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write every table as Parquet, CSV or JSON Lines",
		Args:  oneArgument("name one directory to export to"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			// An unset shell variable must not quietly export everything.
			if command.Flags().Changed("tables") && len(options.Tables) == 0 {
				return usage.Errorf("--tables is empty: name a table, or leave it out")
			}
			options.Format, err = parseExportFormat(format)
			if err != nil {
				return err
			}
			files, err := a.models().Export(command.Context(), args[0], options)
			if err != nil {
				return err
			}
			written := render.NewTable("table", "rows", "path")
			for _, file := range files {
				written.Rows = append(written.Rows, []any{file.Table, file.Rows, file.Path})
			}
			return a.print(written)
		},
	}
	command.Flags().StringVar(&format, "format", exportFormats[0], "file `format`: "+strings.Join(exportFormats, ", "))
	command.Flags().BoolVar(&options.NoPersonal, "no-personal", false, "leave out bodies, and git authors' names and e-mail addresses")
	command.Flags().StringSliceVar(&options.Tables, "tables", nil, "write only these `tables` and views")
	completeWith(command, "format", exportFormats...)
	return command
}

func parseExportFormat(typed string) (warehouse.Format, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name == "json" {
		return warehouse.JSONL, nil
	}
	if !slices.Contains(exportFormats, name) {
		return "", usage.Errorf("cannot export as %.40q: %s", typed, suggest.Hint(typed, exportFormats))
	}
	return warehouse.Format(name), nil
}
