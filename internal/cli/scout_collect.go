package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/scout"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

func newCrawlCommand(a *app) *cobra.Command {
	var typed config.CrawlFlags
	var request scout.CrawlRequest
	var shard string
	var dryRun, noWait bool
	command := &cobra.Command{
		Use:     "crawl",
		Short:   "Store every repository that matches a query, past GitHub's cap of 1,000",
		Args:    cobra.NoArgs,
		PreRunE: refuseEmptyFlags,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			request.Crawl, err = a.settings.Crawl(typed)
			if err != nil {
				return usage.Mark(err)
			}
			request.Search, err = scout.ParseQuery(cmp.Or(request.Query, scout.DefaultQuery(a.Now())))
			if err != nil {
				return usage.Mark(err)
			}
			request.Shard, err = config.ParseShard(shard)
			if err != nil {
				return usage.Mark(err)
			}
			client, err := a.client(github.Options{NoWait: noWait})
			if err != nil {
				return err
			}
			if dryRun {
				return a.estimateCrawl(command.Context(), client, request)
			}
			return a.crawl(command.Context(), client, request)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&typed.Query, "query", "q", "", "search `query`, in GitHub's syntax (or DEFAULT_QUERY)")
	flags.StringVarP(&typed.MaxPages, "max-pages", "p", "", "read at most this `number` of pages of each slice (or MAX_PAGES)")
	flags.StringVar(&typed.ForceRefresh, "force-refresh", "", "enrich every match again (or FORCE_REFRESH)")
	flags.Lookup("force-refresh").NoOptDefVal = "true"
	flags.StringVar(&typed.RefreshTTL, "refresh-ttl", "", "`hours`, or a span such as 2d, before a repository that was pushed to is enriched again (or REFRESH_TTL_HOURS; default 24)")
	flags.StringVar(&shard, "shard", "", "read only share `I/N` of the creation dates")
	flags.BoolVar(&request.NoContributors, "no-contributors", false, "skip the contributor counts, which take a REST call each")
	flags.BoolVar(&dryRun, "dry-run", false, "estimate matches, requests and hours, and store nothing")
	flags.BoolVar(&noWait, "no-wait", false, noWaitHelp)
	return command
}

func (a *app) estimateCrawl(ctx context.Context, client *github.Client, request scout.CrawlRequest) error {
	e, err := scout.EstimateCrawl(ctx, client, a.warehouse(), request)
	if err != nil {
		return err
	}
	hours := func(d time.Duration) float64 { return float64(int(d.Hours()*100+0.99)) / 100 }
	defer a.infof("A first crawl of %s would take %s. Nothing was stored.", request.Search.Text, timeRange(e.Duration, e.IfLimited))
	return a.printRow([]string{"matches", "graphql_requests", "rest_calls", "hours", "hours_if_limited"},
		e.Matches, e.GraphQLRequests, e.RESTCalls, hours(e.Duration), hours(e.IfLimited))
}

func (a *app) crawl(ctx context.Context, client *github.Client, request scout.CrawlRequest) error {
	request.Weights = a.settings.Scout.Weights
	result, stopped := underPanel(a, "Crawling "+request.Search.Text, client.Status, func(tracker *progress.Tracker) (*scout.CrawlResult, error) {
		return scout.Crawl(ctx, client, a.warehouse(), request, tracker)
	})
	if result == nil {
		return stopped
	}
	status := client.Status()
	printing := a.printRow([]string{"found", "new", "refreshed", "skipped", "snapshots", "enriched", "errors", "points", "rest_calls"},
		result.Found, result.New, result.Refreshed, result.Skipped, result.Snapshots, result.Enriched, result.Errors, status.Points, status.RESTCharged)
	if stopped != nil {
		return withWhatIsKept(stopped, "the same crawl")
	}
	a.infof("%s", coverageOf(result, request))
	if result.Errors > 0 {
		return incomplete(fmt.Errorf("the rest is stored, but %s slices or repositories could not be read: run the same crawl again", termtext.Number(result.Errors)))
	}
	return printing
}

func coverageOf(result *scout.CrawlResult, request scout.CrawlRequest) string {
	lines := []string{"Coverage: GitHub counts no match in what was searched."}
	if result.Matches > 0 {
		lines[0] = fmt.Sprintf("Coverage: %s of the %s matches that GitHub counts (%.1f%%). Slices read: %s.", termtext.Number(result.Listed),
			termtext.Number(result.Matches), float64(1000*result.Listed/result.Matches)/10, termtext.Number(result.Slices))
	}
	if result.Resumed > 0 {
		lines = append(lines, fmt.Sprintf("Slices that an earlier run had done: %s.", termtext.Number(result.Resumed)))
	}
	if result.Cut > 0 {
		lines = append(lines, fmt.Sprintf("Slices cut short by --max-pages: %s.", termtext.Number(result.Cut)))
	}
	if request.Search.HidesForks {
		lines = append(lines, "GitHub hides forks unless the query has fork:true.")
	}
	return strings.Join(lines, "\n")
}

func newPollCommand(a *app) *cobra.Command {
	var request scout.PollRequest
	var noWait bool
	command := &cobra.Command{
		Use:   "poll",
		Short: "Refresh and snapshot the repositories checked longest ago",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if request.Limit < 1 {
				return usage.Errorf("--limit is %d: use 1 or more", request.Limit)
			}
			client, err := a.client(github.Options{NoWait: noWait})
			if err != nil {
				return err
			}
			tally, stopped := underPanel(a, "Polling", client.Status, func(tracker *progress.Tracker) (*scout.Tally, error) {
				return scout.Poll(command.Context(), client, a.warehouse(), request, tracker)
			})
			if tally == nil {
				return stopped
			}
			status := client.Status()
			printing := a.printRow([]string{"refreshed", "unchanged", "gone", "snapshots", "errors", "points", "rest_calls"},
				tally.Refreshed, tally.Skipped, tally.Gone, tally.Snapshots, tally.Errors, status.Points, status.RESTCharged)
			switch {
			case stopped != nil:
				return stopped
			case tally.Errors > 0:
				return incomplete(fmt.Errorf("the rest is stored, but %s repositories could not be read: a later poll tries them again",
					termtext.Number(tally.Errors)))
			}
			a.infof("Run `hubtally scout score` to rank by these counts.")
			return printing
		},
	}
	command.Flags().IntVar(&request.Limit, "limit", 100, "`number` of repositories")
	command.Flags().BoolVar(&request.REST, "rest", false, "ask through REST, where an unchanged repository is free; leaves open_issues as it is")
	command.Flags().BoolVar(&noWait, "no-wait", false, noWaitHelp)
	return command
}
