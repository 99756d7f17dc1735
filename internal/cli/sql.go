package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func newSQLCommand(a *app) *cobra.Command {
	var table string
	command := &cobra.Command{
		Use:   "sql [QUERY | -]",
		Short: "Run read-only SQL on the warehouse",
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) > 1:
				return errors.New("the query must be one argument: put it in quotes")
			case len(args) == 1 && command.Flags().Changed("columns"):
				return errors.New("give a query or --columns, not both")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				return a.runQuery(command.Context(), args[0])
			}
			relations, err := a.models().Catalog(command.Context())
			if err != nil {
				return err
			}
			if command.Flags().Changed("columns") {
				return a.listColumns(relations, table)
			}
			return a.listTables(relations)
		},
	}
	command.Flags().StringVar(&table, "columns", "", "describe the columns of a `table`")
	command.SetFlagErrorFunc(explainLeadingComment)
	return command
}

// explainLeadingComment covers a query that starts with an SQL comment, which looks like a flag.
func explainLeadingComment(command *cobra.Command, err error) error {
	if typed, unknown := strings.CutPrefix(err.Error(), "unknown flag: --"); unknown && strings.ContainsAny(typed, " \n") {
		return errors.New("a query that starts with a comment looks like a flag: put -- before it, or pipe it to 'hubtally sql -'")
	}
	return command.Root().FlagErrorFunc()(command, err)
}

func (a *app) runQuery(ctx context.Context, query string) (err error) {
	if query == "-" {
		query, err = a.readInput(ctx, config.ReadText)
		if err != nil {
			return err
		}
	}
	if strings.TrimSpace(query) == "" {
		return usage.Errorf("the query is empty: give one, or run 'hubtally sql' to list the tables")
	}
	result, err := a.models().UserQuery(ctx, query)
	if err != nil {
		return err
	}
	if a.format == render.Table && len(result.Columns) == 2 && result.Columns[1].Name == "explain_value" {
		return a.printPlans(result)
	}
	return a.print(result)
}

// printPlans keeps the lines of what EXPLAIN draws, which a table would join.
func (a *app) printPlans(plans *table.Table) error {
	for _, row := range plans.Rows {
		if _, err := fmt.Fprintln(a.Out, termtext.Block(fmt.Sprint(row[1]))); err != nil {
			return outputError(err)
		}
	}
	return nil
}

func (a *app) listTables(relations []warehouse.Relation) error {
	list := render.NewTable("name", "kind", "rows", "comment")
	for _, relation := range relations {
		var rows any
		if relation.Rows >= 0 {
			rows = relation.Rows
		}
		list.Rows = append(list.Rows, []any{relation.Name, relation.Kind, rows, relation.Comment})
	}
	return a.print(list)
}

func (a *app) listColumns(relations []warehouse.Relation, table string) error {
	found, err := warehouse.Named(relations, table)
	if err != nil {
		return err
	}
	list := render.NewTable("name", "type", "comment")
	for _, column := range found[0].Columns {
		list.Rows = append(list.Rows, []any{column.Name, column.Type, column.Comment})
	}
	return a.print(list)
}
