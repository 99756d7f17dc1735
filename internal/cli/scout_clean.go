package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/usage"
)

func newCleanCommand(a *app) *cobra.Command {
	var cleaning catalog.Cleaning
	var before []string
	var dryRun, execute, yes bool
	command := &cobra.Command{
		Use:   "clean",
		Short: "Remove stored repositories and their snapshots",
		Args:  cobra.NoArgs,
		RunE: a.offline(func(command *cobra.Command, _ []string) error {
			for _, text := range before {
				moment, err := metric.ParseAsOf(text)
				if err != nil || moment.IsZero() {
					return usage.Errorf("--before is %.40q: use a date such as 2026-03-01 or a time such as 2026-03-01T12:00:00Z", text)
				}
				cleaning.Before = append(cleaning.Before, moment)
			}
			// In search, =false leaves those out. Ignoring it here would delete what the user meant to keep.
			for name, isSet := range map[string]bool{"archived": cleaning.Archived, "forks": cleaning.Forks} {
				if command.Flags().Changed(name) && !isSet {
					return usage.Errorf("--%s=false would spare nothing: clean has no such filter, so leave it out", name)
				}
			}
			switch err := cleaning.Validate(); {
			case err != nil:
				return err
			case execute && dryRun:
				return usage.Errorf("--dry-run and --execute contradict each other: give one")
			case execute && !yes && !a.InIsTerminal:
				return usage.Errorf("there is no terminal to ask at: add --yes to delete without a question")
			case execute:
				return a.cleanCatalog(command.Context(), cleaning, yes)
			}
			removals, err := catalog.Preview(command.Context(), a.warehouse(), cleaning)
			if err != nil {
				return err
			}
			defer a.infof("Nothing was deleted. Add --execute to delete these rows.")
			return a.printRemovals(removals)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&before, "before", nil, "first seen before this `date`")
	flags.Float64SliceVar(&cleaning.ScoreBelow, "score-below", nil, "with a `score` under this, or none")
	flags.Lookup("score-below").DefValue = "" // or the help shows "(default [])"
	flags.BoolVar(&cleaning.Archived, "archived", false, "archived ones")
	flags.BoolVar(&cleaning.Forks, "forks", false, "forks")
	flags.StringArrayVar(&cleaning.Languages, "language", nil, "with this primary `language`, in any case")
	flags.BoolVar(&cleaning.OrphanSnapshots, "orphan-snapshots", false, "also remove snapshots whose repository is not stored")
	flags.BoolVar(&cleaning.All, "all", false, "empty every scout table")
	flags.BoolVar(&dryRun, "dry-run", false, "only count the rows, which is the default")
	flags.BoolVar(&execute, "execute", false, "delete the rows, which cannot be undone")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}

func (a *app) cleanCatalog(ctx context.Context, cleaning catalog.Cleaning, yes bool) error {
	var approve func([]catalog.Removal) error
	if !yes {
		approve = func(preview []catalog.Removal) error { return a.askToClean(ctx, preview) }
	}
	removals, err := catalog.Clean(ctx, a.warehouse(), cleaning, approve)
	if err != nil {
		return err
	}
	defer a.infof("Deleted these rows.")
	if !yes {
		return nil
	}
	return a.printRemovals(removals)
}

func (a *app) askToClean(ctx context.Context, preview []catalog.Removal) error {
	if err := a.printRemovals(preview); err != nil {
		return err
	}
	fmt.Fprint(a.Err, "Snapshots cannot be collected again. Delete these rows? [y/N] ")
	answer, err := a.readInput(ctx, func(in io.Reader) (string, error) {
		line, _ := bufio.NewReader(in).ReadString('\n') // an input that ends early answers no
		return strings.ToLower(strings.TrimSpace(line)), nil
	})
	if err == nil && answer != "y" && answer != "yes" {
		return errors.New("nothing was deleted")
	}
	return err
}

func (a *app) printRemovals(removals []catalog.Removal) error {
	table := render.NewTable("table", "rows")
	for _, removal := range removals {
		table.Rows = append(table.Rows, []any{removal.Table, int64(removal.Rows)})
	}
	return a.print(table)
}
