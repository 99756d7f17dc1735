package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/doctor"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

func newDoctorCommand(a *app) *cobra.Command {
	var file string
	command := &cobra.Command{
		Use:   "doctor [TARGET]",
		Short: "Try the token and the server, and say what would not work",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			if command.Flags().Changed("save") && (file == "" || isSameFile(file, a.settings.DB) || isSameFile(file, a.settings.File)) {
				return usage.Errorf("--save needs a file that is neither the warehouse nor the config, as in --save doctor.md")
			}
			given, configured, err := a.syncTargets(ctx, args)
			if err != nil {
				return err
			}
			client, err := a.client(github.Options{NoWait: true})
			if err != nil {
				return err
			}
			a.infof("Trying %s, for at most %d points and %d REST calls.", client.Endpoint().Host, doctor.MaxPoints, doctor.MaxCalls)
			report := doctor.Examine(ctx, client, append(given, configured...))
			if ctx.Err() != nil {
				return ctx.Err()
			}
			printing := a.printDiagnosis(report)
			if file != "" {
				if err := a.saveDiagnosis(report, file); err != nil {
					return errors.Join(report.Stopped, err)
				}
			}
			return cmp.Or(a.concludeDiagnosis(report), printing)
		},
	}
	command.Flags().StringVar(&file, "save", "", "also write a report for a bug tracker, with no token, names or text, to this `file`")
	return command
}

func isSameFile(one, other string) bool {
	a, errA := os.Stat(one)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (a *app) printDiagnosis(report *doctor.Report) error {
	sections := report.Sections()
	if a.format == render.Table || (a.isForPeople() && len(report.Problems) == 0) {
		sections = sections[:len(sections)-1] // a narrow table would cut the remedies, which follow as lines
	}
	err := a.printSections(sections...)
	if err != nil || a.format != render.Table || len(report.Problems) == 0 {
		return err
	}
	lines := "\nProblems\n"
	for _, p := range report.Problems {
		subject := andMore(termtext.Line(p.Subject), p.Count-1)
		lines += fmt.Sprintf("%s, in %s: %s\n  %s\n", p.Stream, subject, termtext.Line(p.Reason), termtext.Line(p.Remedy))
	}
	_, err = fmt.Fprint(a.Out, lines)
	return outputError(err)
}

func (a *app) saveDiagnosis(report *doctor.Report, file string) error {
	var text bytes.Buffer
	printer := render.Printer{Out: &text, Format: a.format}
	if a.isForPeople() {
		printer.Format = render.Markdown
	}
	if err := printer.PrintSections(report.Anonymous(version())...); err != nil {
		return err
	}
	if err := os.WriteFile(file, text.Bytes(), 0o666); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	a.infof("Saved to %s, with no token, names or text.", file)
	return nil
}

func (a *app) concludeDiagnosis(report *doctor.Report) error {
	switch failing := report.Failing(mirror.AddedStreams(a.settings.With)...); {
	case report.Stopped != nil:
		return report.Stopped
	case len(report.Unknown) > 0:
		return incomplete(mirror.UnknownError(report.Unknown))
	case len(failing) > 0:
		return incomplete(fmt.Errorf("these streams would not work: %s. Follow the remedies, or leave them out of a sync with --skip", strings.Join(failing, ", ")))
	case report.Repositories == 0:
		return incomplete(errors.New("the token sees no repository there, so a sync would find nothing: give it access, or name another target"))
	}
	a.infof("Nothing stands in the way of `hubtally sync %s`.", strings.Join(report.Targets, " "))
	for _, name := range report.Failing(mirror.OptionalStreams()...) {
		a.infof("With `--with %s` it would need the remedy above.", name)
	}
	return nil
}
