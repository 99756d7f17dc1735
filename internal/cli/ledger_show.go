package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/usage"
)

func newLedgerShowCommand(a *app, options *ledger.Options) *cobra.Command {
	var members bool
	command := &cobra.Command{
		Use:   "show [LOGIN]",
		Short: "Print the ledger's ranking, or one person's weeks",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := refuseEmptyFlags(command); err != nil {
				return err
			}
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
					return ledgerError(err)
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
