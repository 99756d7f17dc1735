package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/publish"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// destinationFlags are the options that go with ClickHouse's address.
type destinationFlags struct {
	publish.Destination
	nodes []string
}

func (d *destinationFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&d.Source, "source", publish.DefaultSource, "`name` that keeps this installation's rows apart from others' in ClickHouse")
	flags.StringVar(&d.Cluster, "cluster", "", "make Distributed tables on this ClickHouse `cluster`")
	flags.StringSliceVar(&d.nodes, "node", nil, "HTTP `address` of each other node, if the cluster has no Keeper")
}

func (d *destinationFlags) destination(address string, getenv func(string) string) (to publish.Destination, err error) {
	to = d.Destination
	to.Server, err = publish.ParseServer(address, getenv)
	if err != nil {
		return to, err
	}
	for _, address := range d.nodes {
		node, err := publish.ParseServer(address, getenv)
		if err != nil {
			return to, fmt.Errorf("--node: %w", err)
		}
		to.Nodes = append(to.Nodes, node)
	}
	return to, to.Validate()
}

func newPublishCommand(a *app) *cobra.Command {
	var flags destinationFlags
	command := &cobra.Command{
		Use:   "publish URL",
		Short: "Copy the facts and models into ClickHouse",
		Args:  oneArgument("name one ClickHouse address, such as http://localhost:8123"),
		RunE: func(command *cobra.Command, args []string) error {
			to, err := flags.destination(args[0], a.getenv)
			if err != nil {
				return err
			}
			return a.publish(command.Context(), to)
		},
	}
	flags.register(command.Flags())
	command.Flags().BoolVar(&flags.TakeOver, "take-over", false, "replace the rows that another warehouse has published for this source and shard")
	command.Flags().BoolVar(&flags.Full, "full", false, "compare every row, as after changes made with another DuckDB client")
	return command
}

func (a *app) publish(ctx context.Context, to publish.Destination) error {
	changes, err := underPanel(a, "Publishing to "+to.Server.String(), nil, func(tracker *progress.Tracker) ([]publish.Change, error) {
		return publish.Publish(ctx, a.warehouse(), a.settings.Project, to, tracker)
	})
	if err != nil {
		return err
	}
	if len(changes) == 0 && a.format == render.Table {
		a.infof("%s is up to date.", to.Server)
		return nil
	}
	table := render.NewTable("table", "sent", "deleted")
	for _, change := range slices.Backward(changes) {
		table.Rows = append(table.Rows, []any{change.Table, change.Sent, change.Deleted})
	}
	return a.print(table)
}

// onClickHouse answers a report from what a source has published.
func (a *app) onClickHouse(address, source string) func(context.Context, report.Request) (*report.Result, error) {
	return func(ctx context.Context, request report.Request) (*report.Result, error) {
		server, err := publish.ParseServer(address, a.getenv)
		if err != nil {
			return nil, err
		}
		reader, err := publish.Open(ctx, server, source)
		if err != nil {
			return nil, err
		}
		return report.RunOnClickHouse(ctx, reader, request)
	}
}
