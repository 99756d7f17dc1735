package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/publish"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/usage"
)

func newReportCommand(a *app) *cobra.Command {
	var request report.Request
	var published, source string
	help := "Work out a team's figures from the warehouse, with no API call.\nWith no name, print an overview of the last 30 days.\n"
	for _, r := range report.Reports() {
		help += fmt.Sprintf("\n  %-13s %s", strings.TrimSpace(r.Name+" "+r.Argument), r.Summary)
	}
	command := &cobra.Command{
		Use: "report [NAME]", Short: "Show delivery metrics, with the rows behind every figure", Long: help,
		Example: "  hubtally report flow --team payments --by week --from 90d\n  hubtally report flow --from 2026-03 --to 2026-03 --rows\n" +
			"  hubtally report throughput --from 30d --compare\n  hubtally report person otter",
		ValidArgs: report.Names(),
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 2 && command.Flag("rows").Changed && args[0] != "person" {
				return fmt.Errorf("join the measure to its option, as in --rows=%.40s", args[1])
			}
			if len(args) > 2 {
				return errors.New("name one report")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := refuseEmptyFlags(command); err != nil {
				return err
			}
			args = append(args, "", "")
			request.Report, request.Argument = args[0], args[1]
			if published != "" {
				return a.reportBy(command.Context(), request, a.onClickHouse(published, source))
			}
			if command.Flag("source").Changed {
				return usage.Errorf("--source chooses among what is published: add --warehouse URL")
			}
			return a.report(command.Context(), request)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Repos, "repo", nil, "only repositories that match this name or `glob`")
	flags.StringSliceVar(&request.Teams, "team", nil, "only this `team`, from the config or the organization")
	flags.StringSliceVar(&request.Authors, "author", nil, "only items by this `login`")
	flags.StringArrayVar(&request.Labels, "label", nil, "only items with this `label`")
	flags.StringSliceVar(&request.Bases, "base", nil, "only pull requests into this `branch`")
	flags.StringVar(&request.AuthorKind, "authors", "", "`kind` of author: all, humans or bots (default humans in flow and attention, else all)")
	flags.StringVar(&request.From, "from", "", "first `day`: 2026-03-05, 2026-03 or 90d (default 12 months before the last day's month)")
	flags.StringVar(&request.To, "to", "", "last `day`, included (default today)")
	flags.StringVar(&request.By, "by", "", "`period`: day, week, month, quarter or all (default month)")
	flags.StringVar(&request.Per, "per", "", "figures for each `group`: repo, team, author or label")
	flags.StringVar(&request.TZ, "tz", "", "time `zone` of the days, such as Europe/Paris (default UTC)")
	flags.StringVar(&request.Rows, "rows", "", "list the items behind a `measure`")
	flags.Lookup("rows").NoOptDefVal = report.DefaultRows
	flags.BoolVar(&request.LargestFirst, "largest", false, "with --rows, list the largest values first")
	flags.StringArrayVar(&request.Statuses, "status", nil, "with board --rows, only this `column`")
	flags.BoolVar(&request.Compare, "compare", false, "set the range beside the one before it")
	flags.StringVar(&request.Clock, "clock", "", "in flow, when the wait for a review `starts`: ready (default), or opened to count time as a draft")
	flags.BoolVar(&request.WorkingHours, "working-hours", false, "count only the team's working days and hours")
	flags.StringSliceVar(&request.Reviewers, "reviewer", nil, "in reviews and bots, only the row of this `login`")
	flags.StringSliceVar(&request.Reasons, "reason", nil, "in attention, only this `reason`: "+strings.Join(report.Reasons, ", "))
	flags.StringArrayVar(&request.Boards, "board", nil, "in board and tasks, only this `board`: its title, number or owner/number")
	flags.StringVar(&published, "warehouse", "", "run on the copy in ClickHouse at this `URL`")
	flags.StringVar(&source, "source", publish.DefaultSource, "with --warehouse, the `name` that it was published under")
	completeWith(command, "by", report.Periods...)
	completeWith(command, "per", report.Groupings...)
	completeWith(command, "authors", report.AuthorKinds...)
	completeWith(command, "clock", report.Clocks...)
	completeWith(command, "reason", report.Reasons...)
	return command
}

// refuseEmptyFlags keeps an unset shell variable from switching a filter off in silence.
func refuseEmptyFlags(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if strings.Trim(flag.Value.String(), `[]" `) == "" {
			err = usage.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}
