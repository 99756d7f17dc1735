package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/usage"
)

func newLedgerCommand(a *app) *cobra.Command {
	var options ledger.Options
	var check bool
	command := &cobra.Command{
		Use:   "ledger",
		Short: "Write the weekly contributor files and their rolling summary",
		Long: "Count merged pull requests, reviews and issues by person and ISO week, into\nDIR/activity/YYYY-Wxx.json and DIR/activity_summary.json.\n" +
			"Only weeks that the warehouse covers whole are rewritten; other files stay.",
		Example: "  hubtally sync acme --public --since 21d --no-open && hubtally ledger --org acme\n  hubtally ledger --check\n  hubtally ledger show",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := refuseEmptyFlags(command); err != nil {
				return err
			}
			if options.Weeks < 1 || options.Weeks > ledger.MaxWeeks {
				return usage.Errorf("--weeks is %d: use 1 to %d", options.Weeks, ledger.MaxWeeks)
			}
			if check {
				return a.checkLedger(options.Dir)
			}
			return a.updateLedger(command.Context(), options)
		},
	}
	command.PersistentFlags().StringVar(&options.Dir, "dir", "data", "the ledger's `folder`")
	command.PersistentFlags().StringVar(&options.Org, "org", "", "count only this `owner`, which must have been synced whole")
	flags := command.Flags()
	flags.IntVar(&options.Weeks, "weeks", ledger.DefaultWeeks, "`number` of weeks to keep, the running one included")
	flags.BoolVar(&options.IncludePrivate, "include-private", false, "count private repositories too")
	flags.BoolVar(&options.Force, "force", false, "rewrite a week even if that halves its total")
	flags.BoolVar(&check, "check", false, "verify the folder, with no warehouse and without writing")
	command.AddCommand(newLedgerShowCommand(a, &options))
	return command
}

func ledgerError(err error) error {
	if errors.Is(err, ledger.ErrNotSynced) {
		return usage.Mark(err)
	}
	return err
}

func (a *app) updateLedger(ctx context.Context, options ledger.Options) error {
	options.Project, options.Now = a.settings.Project, a.now()
	outcome, err := ledger.Update(ctx, a.warehouse(), options)
	if err != nil {
		return ledgerError(err)
	}
	printing := a.printRow([]string{"written", "unchanged", "kept", "missing", "removed", "people", "total"},
		len(outcome.Written), len(outcome.Unchanged), len(outcome.Kept), len(outcome.Missing), len(outcome.Removed), outcome.People, outcome.Total)
	if len(outcome.Removed) > 0 {
		a.infof("Removed, as older than %d weeks: %s.", options.Weeks, weekList(outcome.Removed, false))
	}
	if len(outcome.Repaired) > 0 {
		a.warnf("rebuilt corrupt files: %s", weekList(outcome.Repaired, false))
	}
	if len(outcome.Missing) > 0 {
		a.warnf("neither covered nor on disk: %s; `%s` fills them", weekList(outcome.Missing, true), ledger.SyncCommand(options.Org, outcome.Missing[0]))
	}
	switch {
	case outcome.Unread != "":
		return incomplete(fmt.Errorf("no week was rewritten, because %s: see `hubtally status`, and sync again", outcome.Unread))
	case outcome.IsBehind:
		a.warnf("the running week was not rewritten, because a repository has had no sync in it: run `hubtally sync`")
	}
	return printing
}

// weekList names weeks, and if wanted a run of them by its ends.
func weekList(weeks []ledger.Week, byEnds bool) string {
	var parts []string
	for first := 0; first < len(weeks); first++ {
		part, last := weeks[first].String(), first
		for byEnds && last+1 < len(weeks) && weeks[last+1].Start.Equal(weeks[last].End()) {
			last++
		}
		if last > first+1 {
			part, first = part+" to "+weeks[last].String(), last
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func (a *app) checkLedger(dir string) error {
	problems, weeks, err := ledger.Check(dir)
	if err != nil {
		return err
	}
	table := render.NewTable("file", "problem")
	for _, problem := range problems {
		table.Rows = append(table.Rows, []any{problem.File, problem.Problem})
	}
	if len(problems) > 0 || a.format != render.Table {
		err = a.print(table)
	}
	if len(problems) > 0 {
		return incomplete(errors.New("the ledger has problems: restore corrupt files from git; `hubtally ledger` rewrites the summary"))
	}
	a.infof("The summary is the sum of the %d week files.", weeks)
	return err
}
