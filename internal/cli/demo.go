package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web"
)

const (
	demoDB          = "hubtally-demo.duckdb"
	demoSeed        = 1
	demoCatalogSize = 400
	// demoHost marks the demo's file, which the demo may replace and a real sync refuses.
	demoHost = "demo.invalid"
	// demoRoot tells the demo's GitHub from any other loopback address, which may be a proxy for a real one.
	demoRoot = "/hubtally-demo"
	// demoReminder follows an error, whose own advice is meant for a real GitHub.
	demoReminder = "This asked the demo's made-up GitHub, which answers only while `hubtally demo` runs.\n" +
		"For the real one, use a terminal without the demo's GITHUB_API_URL and HUBTALLY_DB."
)

// demoPollGaps are the days between the demo's polls, which are as uneven as real ones.
var demoPollGaps = []int{12, 9, 7, 7, 4, 2, 1}

//go:embed demo_next.txt
var demoNextSteps string

//go:embed demo_config.yaml
var demoConfig []byte

func newDemoCommand(a *app) *cobra.Command {
	var noServe bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Try everything on a made-up organization, with no token or network",
		Long:  "Make up an organization, run the real collector against it into\n" + demoDB + ", and show what to try next.\nAt a terminal, end by serving the dashboard and the made-up GitHub.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// The user's own warehouse, teams and bots have nothing to do with made-up data.
			a.settings.Project = config.Defaults()
			if !command.Flag("db").Changed {
				a.settings.DB = demoDB
			}
			return a.demo(command.Context(), !noServe && a.OutWidth > 0)
		},
	}
	command.Flags().BoolVar(&noServe, "no-serve", false, "end without serving the dashboard")
	return command
}

// serveDemo keeps the admin page's changes in a config file of its own, which ends with it.
func (a *app) serveDemo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "hubtally-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	a.settings.File = filepath.Join(dir, config.DefaultFile)
	if err := os.WriteFile(a.settings.File, demoConfig, 0o600); err != nil {
		return err
	}
	listener, err := listenFrom(defaultPort)
	if err != nil {
		return err
	}
	live := config.Follow(a.settings, config.Flags{Config: a.settings.File}, func(config.Settings) {})
	return a.serve(ctx, &web.Server{Config: live}, listener)
}

// listenFrom takes the first free loopback port from the given one on.
func listenFrom(port int) (listener net.Listener, err error) {
	const tries = 50
	for next := range tries {
		listener, err = net.Listen("tcp", loopbackAddress(port+next))
		if err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("no port from %d on is free: run `hubtally serve --listen ADDRESS` on the demo's file (%w)", port, err)
}

func (a *app) demo(ctx context.Context, serves bool) error {
	if err := a.removeOldDemo(ctx); err != nil {
		return err
	}
	company := sample.Demo(demoSeed, a.Now())
	if err := a.demoSync(ctx, company); err != nil {
		return err
	}
	days := 0
	for _, gap := range demoPollGaps {
		days += gap
	}
	hub := startDemoHub(sample.Strangers(company, demoSeed, a.Now().Add(-time.Duration(days)*24*time.Hour), demoCatalogSize))
	defer hub.Close()
	if err := a.demoScout(ctx, hub, days); err != nil {
		return err
	}
	if err := a.demoLedger(ctx); err != nil {
		return err
	}
	fmt.Fprintln(a.Out)
	if err := a.report(ctx, report.Request{Report: "flow"}); err != nil {
		return err
	}
	a.infof("\n"+strings.TrimSpace(demoNextSteps), termtext.ShellWord(a.settings.DB), termtext.ShellWord(a.demoLedgerDir()))
	if !serves {
		return nil
	}
	hub.Edit(func(strangers *world.World) { sample.Rejoin(strangers, company) })
	a.infof("\nWhile this runs, sync, verify, doctor and scout can ask the made-up GitHub. In another terminal:\n"+
		"  export HUBTALLY_DB=%s GITHUB_API_URL=%s\n", termtext.ShellWord(a.settings.DB), hub.URL)
	return a.serveDemo(ctx)
}

func startDemoHub(w *world.World) *fakehub.Hub {
	return fakehub.Start(w, fakehub.Options{Root: demoRoot})
}

// markDemo gives the demo's GitHub its own host, so that no warehouse takes both its data and real data.
func markDemo(endpoint github.Endpoint) github.Endpoint {
	if endpoint.WebHost() == "" && strings.HasSuffix(endpoint.REST, demoRoot) {
		endpoint.Host = demoHost
	}
	return endpoint
}

func (a *app) demoSync(ctx context.Context, company *world.World) error {
	hub := startDemoHub(company)
	defer hub.Close()
	a.infof("Syncing acme, a made-up organization, from a stand-in for GitHub inside this process.")
	request := mirror.Request{Targets: []mirror.Name{"acme"}, Choices: mirror.Choices{With: new(mirror.OptionalStreams())}}
	return a.sync(ctx, a.demoClient(hub), request)
}

func (a *app) demoClient(hub *fakehub.Hub) *github.Client {
	return github.New(github.Options{
		Endpoint:    github.Endpoint{REST: hub.URL, GraphQL: hub.URL + "/graphql", Host: demoHost},
		Credentials: github.StaticToken("demo"), Concurrency: a.settings.Concurrency, Logger: a.logger(),
	})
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
		return usage.Errorf("%s holds real data: name a new file for the demo with --db", a.settings.DB)
	}
	return os.Remove(a.settings.DB)
}

// demoScout crawls a made-up catalog as it was some weeks ago, and polls it from then until now.
func (a *app) demoScout(ctx context.Context, hub *fakehub.Hub, days int) error {
	query, err := scout.ParseQuery("stars:>=0 fork:true")
	if err != nil {
		return err
	}
	client := a.demoClient(hub)
	w, weights := a.warehouse(), a.settings.Scout.Weights
	request := scout.CrawlRequest{Crawl: config.Crawl{MaxEnrichments: a.settings.Concurrency}, Search: query, Weights: weights}
	if _, err := scout.Crawl(ctx, client, w, request, progress.New()); err != nil {
		return err
	}
	gaps := demoPollGaps
	passGap := func() bool {
		if len(gaps) == 0 {
			return false
		}
		for range gaps[0] {
			hub.Edit(sample.PassDay)
		}
		gaps = gaps[1:]
		return true
	}
	passGap()
	if _, err := scout.Poll(ctx, client, w, scout.PollRequest{Limit: demoCatalogSize, Again: passGap}, progress.New()); err != nil {
		return err
	}
	scored, err := catalog.Score(ctx, w, weights, hub.Now())
	if err == nil {
		a.infof("Scouted %s made-up repositories, with %d days of star history.", termtext.Number(scored), days)
	}
	return err
}
