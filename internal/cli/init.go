package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func newInitCommand(a *app) *cobra.Command {
	var force, toStdout bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a config file that proposes teams, bots and bug labels from your data",
		Long: "Write a commented " + config.DefaultFile + ", or the file that --config names. After a sync it\n" +
			"proposes targets, teams, machine users, bug labels, conventions and sources of deployments,\n" +
			"each with its evidence.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			path := a.settings.File
			if _, err := os.Stat(path); err == nil && !force && !toStdout {
				return usage.Errorf("%s already exists: see the proposal with --print, or use --force to replace it and keep a copy", path)
			}
			proposal, err := a.propose(command.Context())
			if err != nil {
				return err
			}
			if toStdout {
				_, err := io.WriteString(a.Out, proposal.Template(path))
				return outputError(err)
			}
			return a.writeConfig(path, proposal.Template(path))
		},
	}
	command.Flags().BoolVar(&force, "force", false, "replace an existing file, and keep it as FILE.bak")
	command.Flags().BoolVar(&toStdout, "print", false, "print the config, and write no file")
	return command
}

// loadSettingsForInit lets init run before its config file exists, and replace a broken one.
func (a *app) loadSettingsForInit(flags config.Flags) error {
	settings, broken, err := config.LoadToReplace(flags, a.getenv)
	if err != nil {
		return usage.Mark(err)
	}
	a.settings = settings
	if broken != nil {
		a.warnf("taking no setting from the present file: %v", broken)
	}
	return nil
}

// propose adds to the data's proposals the present settings that the next sync depends on.
func (a *app) propose(ctx context.Context) (config.Proposal, error) {
	proposal, err := report.Propose(ctx, a.warehouse())
	if errors.Is(err, warehouse.ErrMissing) {
		a.infof("There is no warehouse at %s, so this config has only examples. For proposals, run 'hubtally sync OWNER', then 'hubtally init --force'.", a.settings.DB)
	} else if err != nil {
		return proposal, err
	}
	proposal.DB, proposal.App = a.settings.DB, a.settings.App
	for _, target := range a.settings.Targets {
		if !slices.ContainsFunc(proposal.Targets, func(p config.Proposed) bool { return strings.EqualFold(p.Name, target) }) {
			proposal.Targets = append(proposal.Targets, config.Proposed{Name: target, Evidence: "from the earlier config"})
		}
	}
	return proposal, nil
}

func (a *app) writeConfig(path, text string) error {
	backup, err := backUpConfig(path)
	if err != nil {
		return fmt.Errorf("cannot keep a copy of %s, so it stays as it is: %w", path, err)
	}
	if backup != "" {
		a.infof("Kept the earlier file as %s.", backup)
	}
	err = os.MkdirAll(filepath.Dir(path), 0o750)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o644) //nolint:gosec // it holds no secret, and is meant to be shared
	}
	if err != nil {
		return fmt.Errorf("cannot write the config file: %w: name another with --config, or use --print", err)
	}
	a.infof("Wrote %s. Read it through: what is not commented out applies to every report.", path)
	return nil
}

// backUpConfig copies the file, if there is one, and never over an earlier copy.
func backUpConfig(path string) (backup string, err error) {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	backup = path + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(backup); err != nil {
			return backup, os.WriteFile(backup, old, 0o600)
		}
		backup = fmt.Sprintf("%s.bak.%d", path, n)
	}
}
