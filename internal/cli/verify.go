package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func newVerifyCommand(a *app) *cobra.Command {
	request := mirror.Request{Verify: true}
	var noWait bool
	command := &cobra.Command{
		Use:   "verify [TARGET...]",
		Short: "Compare the warehouse with GitHub",
		RunE: func(command *cobra.Command, args []string) (err error) {
			ctx := command.Context()
			if err := a.warehouse().Read(ctx, func(*warehouse.Lease) error { return nil }); err != nil {
				return err
			}
			request.Targets, _, err = a.syncTargets(ctx, args)
			if err != nil {
				return err
			}
			client, err := a.client(github.Options{NoWait: noWait})
			if err != nil {
				return err
			}
			result, err := a.mirror(ctx, "Verifying", client, request)
			if err != nil {
				return err
			}
			return a.printFindings(result, request.Repair, client.Status().Points)
		},
	}
	command.Flags().BoolVar(&request.Repair, "repair", false, "fetch what differs")
	command.Flags().BoolVar(&noWait, "no-wait", false, noWaitHelp)
	return command
}

func (a *app) printFindings(result *mirror.Result, repaired bool, points int) error {
	slices.SortFunc(result.Findings, func(x, y mirror.Finding) int {
		return cmp.Or(cmp.Compare(x.What, y.What), cmp.Compare(x.Subject, y.Subject))
	})
	table := render.NewTable("subject", "problem", "what")
	for _, finding := range slices.Compact(result.Findings) {
		table.Rows = append(table.Rows, []any{finding.Subject, string(finding.Problem), finding.What})
	}
	if len(table.Rows) > 0 || a.format != render.Table {
		if err := a.print(table); err != nil {
			return err
		}
	}
	differences := termtext.Number(len(table.Rows))
	switch unread := unfinished(result); {
	case unread != nil:
		return incomplete(unread)
	case len(table.Rows) == 0:
		a.infof("The warehouse agrees with GitHub (%s points).", termtext.Number(points))
	case repaired:
		a.infof("Differences repaired: %s (%s points).", differences, termtext.Number(points))
	default:
		return incomplete(fmt.Errorf("differences from GitHub: %s; `hubtally verify --repair` fetches just those", differences))
	}
	return nil
}
