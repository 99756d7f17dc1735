package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/publish"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/webhook"
)

func newReportCommand(a *app) *cobra.Command {
	var published, source string
	var posts bool
	help := "Work out a team's figures from the warehouse, with no API call.\nWith no name, print an overview of the last 30 days.\n"
	for _, r := range report.Reports() {
		help += fmt.Sprintf("\n  %-13s %s", strings.TrimSpace(r.Name+" "+r.Argument), r.Summary)
	}
	help += "\n\n`hubtally report NAME --help` describes one."
	command := &cobra.Command{
		Use: "report [NAME]", Short: "Show delivery metrics, with the rows behind every figure", Long: help,
		Example: "  hubtally report flow --team web --by week --from 90d\n  hubtally report flow --from 60d --to 30d --rows\n" +
			"  hubtally report throughput --from 30d --compare\n  hubtally report person amber-otter",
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
		PreRunE: refuseEmptyFlags,
		RunE: func(command *cobra.Command, args []string) error {
			a.collectGarbageSeldom()
			args = append(args, "", "")
			request := report.Request{Report: args[0], Argument: args[1], Options: reportOptions(command.Flags()), CommandFlags: warehouseFlags(command)}
			if posts {
				if err := checkPost(command, request); err != nil {
					return err
				}
				return a.post(command.Context(), request)
			}
			if published != "" {
				return a.reportBy(command.Context(), request, a.onClickHouse(published, source))
			}
			if command.Flag("source").Changed {
				return usage.Errorf("--source chooses among what is published: add --warehouse URL")
			}
			return a.report(command.Context(), request)
		},
	}
	command.SetHelpFunc(reportHelp)
	flags := command.Flags()
	flags.StringVar(&published, "warehouse", "", "run on the copy in ClickHouse at this `URL`")
	flags.StringVar(&source, "source", publish.DefaultSource, "with --warehouse, the `name` that it was published under")
	flags.BoolVar(&posts, "post", false, "send the digest to the Slack, Mattermost or Discord webhook in "+webhook.Variable)
	addParameterFlags(command, metric.Parameters)
	return command
}

func addParameterFlags(command *cobra.Command, parameters []*metric.Parameter) {
	flags := command.Flags()
	for _, p := range parameters {
		switch p.Kind {
		case metric.One:
			flags.String(p.Name, "", p.Usage())
			flags.Lookup(p.Name).NoOptDefVal = p.Bare
		case metric.List:
			flags.StringSlice(p.Name, nil, p.Usage())
		case metric.Repeated:
			flags.StringArray(p.Name, nil, p.Usage())
		case metric.Switch:
			flags.Bool(p.Name, false, p.Usage())
		}
		if values := p.Allowed(); values != nil {
			completeWith(command, p.Name, values...)
		}
	}
}

func reportOptions(flags *pflag.FlagSet) (options metric.Options) {
	for _, p := range metric.Parameters {
		flag := flags.Lookup(p.Name)
		if flag == nil {
			continue
		}
		value := flag.Value
		if list, isList := value.(pflag.SliceValue); isList {
			options.Set(p, list.GetSlice()...)
		} else {
			options.Set(p, value.String())
		}
	}
	return options
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// refuseEmptyFlags keeps an unset shell variable from switching a filter off in silence.
func refuseEmptyFlags(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if strings.Trim(flag.Value.String(), `[]" `) == "" || (flag.Value.Type() == "stringArray" && slices.ContainsFunc(valuesOf(flag), isBlank)) {
			err = usage.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}
