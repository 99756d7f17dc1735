package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/check"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

const (
	defaultChecksDir = "checks"
	findingsShown    = 5
)

func newCheckCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "check",
		Short: "Test the warehouse for missing and inconsistent data",
		Args:  cobra.NoArgs,
	}
	dir := command.Flags().String("dir", "", "`folder` of your own checks (default "+defaultChecksDir+", if there is one)")
	all := command.Flags().Bool("all", false, fmt.Sprintf("show every finding, not %d of each check", findingsShown))
	cobra.CheckErr(command.MarkFlagDirname("dir"))
	command.RunE = func(command *cobra.Command, _ []string) error {
		own, err := ownChecks(*dir, command.Flags().Changed("dir"))
		if err != nil {
			return err
		}
		limit := findingsShown
		if *all || !a.isForPeople() {
			limit = 0
		}
		results, err := check.Run(command.Context(), a.models(), own, limit)
		if err != nil {
			return err
		}
		return cmp.Or(checksVerdict(results), a.printChecks(results))
	}
	return command
}

func ownChecks(dir string, isGiven bool) ([]check.Check, error) {
	if !isGiven {
		dir = defaultChecksDir
		if info, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
			return nil, nil
		}
	}
	own, err := check.Load(dir)
	switch {
	case err != nil:
		return nil, usage.Errorf("cannot read your checks: %w; give --dir a folder of .sql files", err)
	case isGiven && len(own) == 0:
		return nil, usage.Errorf("%s holds no .sql file: add a check, or leave out --dir", dir)
	}
	return own, nil
}

func (a *app) printChecks(results []check.Result) error {
	if !a.isForPeople() {
		return a.printChecksAsData(results)
	}
	summary := render.NewTable("check", "status", "findings")
	sections := []render.Section{{Title: "Checks", Table: summary}}
	for _, r := range results {
		summary.Rows = append(summary.Rows, []any{r.Name, string(r.Status()), int64(r.Count)})
		if r.Count == 0 {
			continue
		}
		findings := render.NewTable("subject", "detail")
		for _, finding := range r.Findings {
			findings.Rows = append(findings.Rows, []any{finding.Subject, finding.Detail})
		}
		note := "Remedy: " + r.Remedy
		if more := r.Count - len(r.Findings); more > 0 {
			note = fmt.Sprintf("--all shows %s more. %s", termtext.Number(more), note)
		}
		title := fmt.Sprintf("%s: %s (%s)", r.Severity, r.Title, r.Name)
		sections = append(sections, render.Section{Title: termtext.Line(title), Table: findings, Note: termtext.Line(note)})
	}
	return a.printSections(sections...)
}

func (a *app) printChecksAsData(results []check.Result) error {
	checks := render.NewTable("check", "status", "findings", "severity", "kind", "title", "remedy", "file", "problem")
	findings := render.NewTable("check", "subject", "repository_id", "detail")
	for _, r := range results {
		checks.Rows = append(checks.Rows, []any{
			r.Name, string(r.Status()), int64(r.Count), string(r.Severity), string(r.Kind), r.Title, r.Remedy, r.File, r.Problem,
		})
		for _, finding := range r.Findings {
			findings.Rows = append(findings.Rows, []any{r.Name, finding.Subject, finding.RepositoryID, finding.Detail})
		}
	}
	return a.printSections(render.Section{Name: "checks", Table: checks}, render.Section{Name: "findings", Table: findings})
}

// checksVerdict names the checks that found errors, and the files that could not run.
func checksVerdict(results []check.Result) error {
	var failed []string
	var problems []error
	for _, r := range results {
		if r.Status() == check.Failed {
			failed = append(failed, r.Name)
		}
		if r.Status() == check.Broken {
			problems = append(problems, fmt.Errorf("%s cannot run: %s", r.File, r.Problem))
		}
	}
	switch {
	case len(failed) > 0:
		return incomplete(errors.Join(fmt.Errorf("errors were found by %s", strings.Join(failed, ", ")), errors.Join(problems...)))
	case len(problems) > 0:
		return usage.Mark(errors.Join(problems...))
	}
	return nil
}

// checkAfterSync runs the collection checks on the repositories that a sync touched.
func (a *app) checkAfterSync(ctx context.Context, repositoryIDs []string) error {
	results, err := check.Collected(ctx, a.warehouse(), repositoryIDs, 1)
	if err != nil {
		return err
	}
	for _, r := range results {
		if r.Count == 0 {
			continue
		}
		level := slog.LevelWarn
		if r.Status() == check.Failed {
			level = slog.LevelError
		}
		a.say(level, termtext.Line(fmt.Sprintf("%s: %s: %s", r.Severity, r.Title, andMore(r.Findings[0].Subject, r.Count-1))))
	}
	if err := checksVerdict(results); err != nil {
		return fmt.Errorf("%w: what was fetched is kept, and `hubtally check` shows the rows and the remedy", err)
	}
	return nil
}
