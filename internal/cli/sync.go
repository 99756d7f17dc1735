package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/usage"
)

func newSyncCommand(a *app) *cobra.Command {
	var request mirror.Request
	var noWait bool
	var shard string
	command := &cobra.Command{
		Use:   "sync [TARGET...]",
		Short: "Mirror organizations, users or repositories",
	}
	flags := command.Flags()
	choices := registerChoices(command)
	flags.BoolVar(&request.Full, "full", false, "list every item again, to find changes that move no updatedAt")
	flags.BoolVar(&request.Refetch, "refetch", false, "fetch every item again, trusting no fingerprint")
	flags.BoolVar(&request.DryRun, "dry-run", false, "estimate items, points and time, and store nothing")
	flags.StringVar(&shard, "shard", "", "collect only share `I/N` of the repositories; the warehouse remembers it")
	flags.BoolVar(&noWait, "no-wait", false, noWaitHelp)

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		ctx := command.Context()
		request.Choices = choices()
		if err := request.Validate(); err != nil {
			return usage.Mark(err)
		}
		if flags.Changed("shard") {
			share, err := config.ParseShard(cmp.Or(strings.TrimSpace(shard), "?"))
			if err != nil {
				return usage.Mark(err)
			}
			request.Shard = &share
		}
		request.Targets, request.Configured, err = a.syncTargets(ctx, args)
		if err != nil {
			return err
		}
		client, err := a.client(github.Options{NoWait: noWait})
		if err != nil {
			return err
		}
		a.collectGarbageSeldom()
		return a.sync(ctx, client, request)
	}
	return command
}

// registerChoices adds the options that a target keeps. The result reads those that were given.
func registerChoices(command *cobra.Command) func() mirror.Choices {
	flags, streams := command.Flags(), strings.Join(mirror.Streams(), ", ")
	since := flags.String("since", "", "leave out what was last updated before this `date` (2026-03-01) or span (90d)")
	noOpen := flags.Bool("no-open", false, "with --since, leave out older items even if they are open")
	only := flags.StringSlice("only", nil, "sync only these `streams`: "+streams)
	skip := flags.StringSlice("skip", nil, "leave out these `streams`")
	with := flags.StringSlice("with", nil, "also sync these `streams`, which are off by default: "+strings.Join(mirror.OptionalStreams(), ", "))
	public := flags.Bool("public", false, "leave out private repositories")
	skipArchived := flags.Bool("skip-archived", false, "leave out archived repositories")
	excludes := flags.StringSlice("exclude", nil, "leave out repositories whose name, or owner/name, matches this `glob`")
	completeWith(command, "only", mirror.Streams()...)
	completeWith(command, "skip", mirror.Streams()...)
	completeWith(command, "with", append(mirror.OptionalStreams(), mirror.NoStream)...)
	return func() mirror.Choices {
		return mirror.Choices{
			Since: ifGiven(flags, "since", since), NoOpen: ifGiven(flags, "no-open", noOpen), With: ifGiven(flags, "with", with),
			Only: ifGiven(flags, "only", only), Skip: ifGiven(flags, "skip", skip), Excludes: ifGiven(flags, "exclude", excludes),
			PublicOnly: ifGiven(flags, "public", public), SkipArchived: ifGiven(flags, "skip-archived", skipArchived),
		}
	}
}

func ifGiven[T any](flags *pflag.FlagSet, name string, value *T) *T {
	if flags.Changed(name) {
		return value
	}
	return nil
}

func (a *app) syncTargets(ctx context.Context, args []string) (given, configured []mirror.Name, err error) {
	endpoint, err := a.endpoint()
	if err != nil {
		return nil, nil, usage.Mark(err)
	}
	parse := func(into *[]mirror.Name, text, place string) {
		name, failure := mirror.ParseName(text, endpoint.WebHost())
		*into = append(*into, name)
		if failure != nil && err == nil {
			err = usage.Errorf("%s%w", place, failure)
		}
	}
	for _, arg := range args {
		if arg != "-" {
			parse(&given, arg, "")
			continue
		}
		input, err := a.readInput(ctx, config.ReadText)
		if err != nil {
			return nil, nil, err
		}
		for number, line := range strings.Split(input, "\n") {
			line, _, _ = strings.Cut(line, "#")
			for _, word := range strings.Fields(strings.NewReplacer(",", " ", `"`, " ").Replace(line)) {
				parse(&given, word, fmt.Sprintf("standard input, line %d: ", number+1))
			}
		}
	}
	if len(args) > 0 && len(given) == 0 {
		return nil, nil, usage.Errorf("standard input names no target: give one on each line")
	}
	if len(args) == 0 {
		for _, text := range a.settings.Targets {
			parse(&configured, text, a.settings.File+", targets: ")
		}
	}
	return given, configured, err
}

// sync runs a sync under the panel, and prints what it did.
func (a *app) sync(ctx context.Context, client *github.Client, request mirror.Request) error {
	title := "Syncing"
	if request.DryRun {
		title = "Estimating"
	}
	if len(request.Targets) > 0 {
		title += " " + andMore(string(request.Targets[0]), len(request.Targets)-1)
	}
	result, stopped := a.mirror(ctx, title, client, request)
	if result == nil || (request.DryRun && stopped != nil) {
		return stopped
	}
	show := a.printSummary
	if request.DryRun {
		show = a.printEstimate
	}
	printing := show(result, client)
	if stopped != nil {
		return withWhatIsKept(stopped, "the next sync")
	}
	failing := a.checkAfterSync(ctx, result.Touched)
	if err := unfinished(result); err != nil {
		return incomplete(err)
	}
	return cmp.Or(failing, printing)
}

func (a *app) mirror(ctx context.Context, title string, client *github.Client, request mirror.Request) (*mirror.Result, error) {
	request.Project = a.settings.Project
	return underPanel(a, title, client.Status, func(tracker *progress.Tracker) (*mirror.Result, error) {
		return mirror.Sync(ctx, client, a.warehouse(), request, tracker)
	})
}
