// Package cli is the command line: each command parses, calls and prints.
package cli

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

// Run runs one command and returns its exit code.
func Run(ctx context.Context, process Process) int {
	a := &app{Process: process, messages: &messageStream{out: process.Err}}
	root := newRoot(a)
	nameAfter(os.Args[0], root)
	root.SetArgs(append([]string{}, process.Args...)) // given nil, cobra would read os.Args
	root.SetIn(process.In)
	root.SetOut(process.Out)
	root.SetErr(process.Err)

	command, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		err = usage.Errorf("%w\nSee '%s --help'.", err, command.CommandPath())
	}
	code, message := outcome(ctx, err)
	if code == exitFailed && a.messages.askedDemo.Load() {
		message += "\n" + demoReminder
	}
	if message != "" {
		fmt.Fprintln(process.Err, "hubtally: "+termtext.Block(message))
	}
	return code
}

func newRoot(a *app) *cobra.Command {
	var global globalFlags
	root := &cobra.Command{
		Use:           "hubtally",
		Short:         "Keep a local copy of GitHub activity, and ask it questions",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := a.prepare(command, global); err != nil {
				return err
			}
			a.warnOfDroppedValues(command)
			return nil
		},
	}
	root.SetFlagErrorFunc(suggestFlag)
	flags := root.PersistentFlags()
	flags.StringVar(&global.DB, "db", "", "warehouse `file` (default "+config.DefaultDB+")")
	flags.StringVar(&global.Config, "config", "", "config `file` (default "+config.DefaultFile+", if there is one)")
	flags.StringVar(&global.APIURL, "api-url", "", "GitHub's REST root `URL` (default https://api.github.com)")
	flags.StringVar(&global.Concurrency, "concurrency", "",
		fmt.Sprintf("most requests in flight, a `number` up to %d (default %d)", config.MaxConcurrency, config.DefaultConcurrency))
	flags.StringVar(&global.LogLevel, "log-level", "", "`level`: debug, info, warn or error (default info)")
	flags.StringVar(&global.format, "format", string(render.Table), "output `format`: "+strings.Join(render.Formats(), ", "))
	flags.StringVar(&global.asOf, "as-of", "", "`time` that offline commands take for now")
	completeWith(root, "format", render.Formats()...)
	completeWith(root, "log-level", "debug", "info", "warn", "error")
	root.AddCommand(
		newDoctorCommand(a),
		newSyncCommand(a),
		newStatusCommand(a),
		newForgetCommand(a),
		newServeCommand(a),
		newLedgerCommand(a),
		newScoutCommand(a),
		newVerifyCommand(a),
		newReportCommand(a),
		newSearchCommand(a),
		newShowCommand(a),
		newSQLCommand(a),
		newMCPCommand(a),
		newExportCommand(a),
		newPublishCommand(a),
		newCheckCommand(a),
		newInitCommand(a),
		newDemoCommand(a),
	)
	addVersion(root)
	addHelp(root, "help/")
	return root
}

//go:embed help
var helpFiles embed.FS

// addHelp gives each command below parent the description and examples in its file, such as help/scout_crawl.txt.
// A command whose help is built from Go values has no file.
func addHelp(parent *cobra.Command, prefix string) {
	for _, command := range parent.Commands() {
		useHelpFile(command, prefix+command.Name()+".txt")
		addHelp(command, prefix+command.Name()+"_")
	}
}

func useHelpFile(command *cobra.Command, path string) {
	if text, err := helpFiles.ReadFile(path); err == nil {
		long, examples, _ := strings.Cut(string(text), "Examples:\n")
		command.Long, command.Example = strings.TrimSpace(long), strings.TrimSuffix(examples, "\n")
	}
}

type globalFlags struct {
	config.Flags
	format, asOf string
}

func completeWith(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

const noWaitHelp = "stop with exit code 3 instead of waiting for the quota"

// oneArgument refuses any other number of arguments, or an empty one, with the message.
func oneArgument(message string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return errors.New(message)
		}
		return nil
	}
}

// prepare finishes checking the command line, then loads the settings.
func (a *app) prepare(command *cobra.Command, global globalFlags) (err error) {
	// Cobra checks these only after this hook, where its errors could not be told from a command's own.
	if err := command.ValidateRequiredFlags(); err != nil {
		return err
	}
	if err := command.ValidateFlagGroups(); err != nil {
		return err
	}
	// An unset shell variable must not quietly select the default warehouse or host.
	for _, name := range []string{"db", "config", "api-url"} {
		if flag := command.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	a.format, err = render.ParseFormat(global.format)
	if err != nil {
		return err
	}
	a.asOf, err = metric.ParseAsOf(global.asOf)
	if err != nil {
		return err
	}
	a.parsed, a.command = true, command.CommandPath()

	// These must work beside a broken config.
	path := strings.Fields(strings.TrimPrefix(command.CommandPath(), command.Root().DisplayName()))
	if slices.Contains([]string{"help", "version", "completion", cobra.ShellCompRequestCmd}, path[0]) {
		return nil
	}
	if command.Name() == "init" {
		return a.loadSettingsForInit(global.Flags)
	}
	a.settings, err = config.Load(global.Flags, a.getenv)
	return usage.Mark(err)
}

func suggestFlag(command *cobra.Command, err error) error {
	typed, unknown := strings.CutPrefix(err.Error(), "unknown flag: --")
	if !unknown {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest, ok := suggest.Nearest(typed, names); ok {
		return fmt.Errorf("%w: did you mean --%s?", err, nearest)
	}
	return err
}
