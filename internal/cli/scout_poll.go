package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/scout"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

func newPollCommand(a *app) *cobra.Command {
	var request scout.PollRequest
	var noWait bool
	command := &cobra.Command{
		Use:   "poll",
		Short: "Refresh and snapshot the repositories checked longest ago",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if request.Limit < 1 {
				return usage.Errorf("--limit is %d: use 1 or more", request.Limit)
			}
			client, err := a.client(github.Options{NoWait: noWait})
			if err != nil {
				return err
			}
			var tally *scout.Tally
			stopped := a.underPanel("Polling", client.Status, func(tracker *progress.Tracker) (err error) {
				tally, err = scout.Poll(command.Context(), client, a.warehouse(), request, tracker)
				return err
			})
			if tally == nil {
				return stopped
			}
			status := client.Status()
			printing := a.printRow([]string{"refreshed", "unchanged", "gone", "snapshots", "errors", "points", "rest_calls"},
				tally.Refreshed, tally.Skipped, tally.Gone, tally.Snapshots, tally.Errors, status.Points, status.RESTCharged)
			switch {
			case stopped != nil:
				return stopped
			case tally.Errors > 0:
				return incomplete(fmt.Errorf("the rest is stored, but %s repositories could not be read: a later poll tries them again", termtext.Number(tally.Errors)))
			}
			a.infof("Run `hubtally scout score` to rank by these counts.")
			return printing
		},
	}
	command.Flags().IntVar(&request.Limit, "limit", 100, "`number` of repositories")
	command.Flags().BoolVar(&request.REST, "rest", false, "ask through REST, where an unchanged repository is free; leaves open_issues as it is")
	command.Flags().BoolVar(&noWait, "no-wait", false, noWaitHelp)
	return command
}
