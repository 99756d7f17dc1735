package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

func newLedgerCommand(a *app) *cobra.Command {
	var options ledger.Options
	var check bool
	command := &cobra.Command{
		Use:     "ledger",
		Short:   "Write the weekly contributor files and their rolling summary",
		Args:    cobra.NoArgs,
		PreRunE: refuseEmptyFlags,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.Weeks < 1 || options.Weeks > ledger.MaxWeeks {
				return usage.Errorf("--weeks is %d: use 1 to %d", options.Weeks, ledger.MaxWeeks)
			}
			if check {
				return a.checkLedger(options.Dir)
			}
			options.HasWeeks = command.Flags().Changed("weeks")
			return a.updateLedger(command.Context(), options)
		},
	}
	command.PersistentFlags().StringVar(&options.Dir, "dir", "data", "the ledger's `folder`")
	command.PersistentFlags().StringVar(&options.Org, "org", "", "count only this `owner`, which must have been synced whole")
	flags := command.Flags()
	flags.IntVar(&options.Weeks, "weeks", ledger.DefaultWeeks, "`number` of weeks to keep, the running one included")
	flags.BoolVar(&options.IncludePrivate, "include-private", false, "count private repositories too")
	flags.BoolVar(&options.Force, "force", false, "rewrite a week even if that halves its total, or remove most weeks")
	flags.BoolVar(&check, "check", false, "verify the folder, with no warehouse and without writing")
	command.AddCommand(newLedgerShowCommand(a, &options))
	return command
}

func (a *app) updateLedger(ctx context.Context, options ledger.Options) error {
	options.Project, options.Now = a.settings.Project, a.now()
	outcome, err := ledger.Update(ctx, a.warehouse(), options)
	if err != nil {
		return err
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
	for _, warning := range outcome.Warnings {
		a.warnf("%s", termtext.Line(warning))
	}
	if outcome.Unread != "" {
		return incomplete(fmt.Errorf("no week was rewritten, because %s: see `hubtally status`; %s", outcome.Unread, outcome.NextStep))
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

func newLedgerShowCommand(a *app, options *ledger.Options) *cobra.Command {
	var members bool
	command := &cobra.Command{
		Use:     "show [LOGIN]",
		Short:   "Print the ledger's ranking, or one person's weeks",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: refuseEmptyFlags,
		RunE: func(command *cobra.Command, args []string) error {
			if options.Org != "" && !members {
				a.warnf("--org only chooses whose --members to add: the files do not say where a contribution was made")
			}
			folder, err := ledger.Read(options.Dir)
			if err != nil {
				return err
			}
			sum := ledger.Sum(folder.Weeks)
			if members {
				options.Project = a.settings.Project
				logins, err := ledger.Members(command.Context(), a.warehouse(), *options)
				if err != nil {
					return err
				}
				if len(logins) == 0 {
					a.warnf("the warehouse has no members: sync the organization with a token that has read:org")
				}
				for _, login := range logins {
					if _, isActive := sum[login]; !isActive {
						sum[login] = ledger.Counts{}
					}
				}
			}
			if len(args) == 0 {
				return a.print(ranking(sum))
			}
			return a.showWeeks(folder, sum.Ranking(), strings.TrimPrefix(args[0], "@"))
		},
	}
	command.Flags().BoolVar(&members, "members", false, "add the organization's members who have no activity; needs the warehouse")
	return command
}

func countsTable(leading ...string) *table.Table {
	return render.NewTable(append(leading, "merged_prs", "issues", "reviews", "total")...)
}

func countsCells(c ledger.Counts) []any { return []any{c.MergedPRs, c.Issues, c.Reviews, c.Total} }

// ranking gives equal totals the same rank.
func ranking(sum ledger.Sheet) *table.Table {
	result, logins, rank := countsTable("rank", "login"), sum.Ranking(), 0
	for i, login := range logins {
		if i == 0 || sum[login].Total < sum[logins[i-1]].Total {
			rank = i + 1
		}
		result.Rows = append(result.Rows, append([]any{int64(rank), login}, countsCells(sum[login])...))
	}
	return result
}

func (a *app) showWeeks(folder *ledger.Folder, logins []string, typed string) error {
	at := slices.Index(logins, typed)
	if at < 0 {
		at = slices.IndexFunc(logins, func(login string) bool { return strings.EqualFold(login, typed) })
	}
	if nearest, isNear := suggest.Nearest(typed, logins); at < 0 && isNear {
		return usage.Errorf("%.60q is not in the ledger: did you mean %s?", typed, nearest)
	} else if at < 0 {
		return usage.Errorf("%.60q is not in the ledger: `hubtally ledger show` lists who is", typed)
	}
	table := countsTable("week")
	for _, week := range folder.SortedWeeks() {
		table.Rows = append(table.Rows, append([]any{week.String()}, countsCells(folder.Weeks[week][logins[at]])...))
	}
	return a.print(table)
}
