package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	demoDB   = "hubtally-demo.duckdb"
	demoSeed = 1
	// demoHost marks the demo's file, which the demo may replace and a real sync refuses.
	demoHost = "demo.invalid"
)

func newDemoCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try everything on a made-up organization, with no token or network",
		Long:  "Make up an organization, run the real collector against it into\n" + demoDB + ", and show what to try next.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// The user's own warehouse, teams and bots have nothing to do with made-up data.
			if a.settings.Project = config.Defaults(); !command.Flag("db").Changed {
				a.settings.DB = demoDB
			}
			return a.demo(command.Context())
		},
	}
}

func (a *app) demo(ctx context.Context) error {
	if err := a.removeOldDemo(ctx); err != nil {
		return err
	}
	hub := fakehub.Start(fakehub.Company(demoSeed, a.Now(), fakehub.DemoSize), fakehub.Options{})
	defer hub.Close()
	client := github.New(github.Options{
		Endpoint:    github.Endpoint{REST: hub.URL, GraphQL: hub.URL + "/graphql", Host: demoHost},
		Credentials: github.StaticToken("demo"), Concurrency: a.settings.Concurrency, Logger: a.logger(),
	})
	a.infof("Syncing acme, a made-up organization, from a stand-in for GitHub inside this process.")
	if err := a.sync(ctx, client, mirror.Request{Targets: []mirror.Name{"acme"}}); err != nil {
		return err
	}
	if err := a.demoScout(ctx); err != nil {
		return err
	}
	if err := a.demoLedger(ctx); err != nil {
		return err
	}
	fmt.Fprintln(a.Out)
	if err := a.report(ctx, report.Request{Report: "flow"}); err != nil {
		return err
	}
	a.infof(`
Try next:
  export HUBTALLY_DB=%s
  hubtally report
  hubtally report reviews --from 90d
  hubtally report board
  hubtally ledger show --dir %s
  hubtally scout top
  hubtally status
  hubtally sql "SELECT state, count(*) FROM pull_requests GROUP BY ALL"
  hubtally export out --format csv

Then, with your own data:
  unset HUBTALLY_DB
  hubtally sync OWNER --since 90d`, termtext.ShellWord(a.settings.DB), termtext.ShellWord(a.demoLedgerDir()))
	return nil
}

func (a *app) demoLedgerDir() string {
	return strings.TrimSuffix(a.settings.DB, filepath.Ext(a.settings.DB)) + "-ledger"
}

// demoLedger forces its way, since the made-up weeks differ from one run to the next.
func (a *app) demoLedger(ctx context.Context) error {
	outcome, err := ledger.Update(ctx, a.warehouse(), ledger.Options{Dir: a.demoLedgerDir(), Weeks: ledger.DefaultWeeks, Force: true, Now: a.Now()})
	if err == nil {
		a.infof("Wrote a ledger of %d people to %s.", outcome.People, a.demoLedgerDir())
	}
	return err
}

func (a *app) removeOldDemo(ctx context.Context) error {
	var host string
	err := a.warehouse().Read(ctx, func(lease *warehouse.Lease) (err error) {
		host, err = lease.Host(ctx)
		return err
	})
	switch {
	case errors.Is(err, warehouse.ErrMissing):
		return nil
	case err != nil:
		return err
	case host != demoHost:
		return usage(fmt.Errorf("%s holds real data: name a new file for the demo with --db", a.settings.DB))
	}
	return os.Remove(a.settings.DB)
}
