package scout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// CrawlRequest says what to crawl.
type CrawlRequest struct {
	config.Crawl
	Search         *Query
	Shard          config.Shard
	NoContributors bool
	Weights        config.Weights
}

// CrawlResult is what a crawl did, whether or not it reached its end.
type CrawlResult struct {
	Tally
	// Matches is GitHub's count for the slices read, and Listed the distinct repositories that it gave for them.
	Matches int `db:"matches"`
	Listed  int
	Slices  int `db:"slices"`
	// Resumed counts the slices that an earlier run had done, and Cut those that --max-pages ended early.
	Resumed, Cut int
}

type crawl struct {
	*job
	CrawlRequest
	result CrawlResult
	scored int
	// isSearched is set once every slice has been read without a failure.
	isSearched bool
}

// Crawl stores every repository that matches a query, enriches those that are due, and scores all.
// Each phase takes its work from what is stored, so an interrupted crawl resumes.
func Crawl(ctx context.Context, client *github.Client, w *warehouse.Warehouse, request CrawlRequest, tracker *progress.Tracker) (*CrawlResult, error) {
	j, release, err := newJob(ctx, client, w, tracker, true)
	if err != nil {
		return nil, err
	}
	defer release()
	c := &crawl{job: j, CrawlRequest: request}
	// The first answer tells GitHub's time, and shows a bad token before any file is made.
	if _, err := client.Query(ctx, github.Request{Query: "{rateLimit{cost}}"}); err != nil {
		return nil, err
	}
	for _, name := range []string{"found", "new", "refreshed", "skipped", "snapshots", "errors"} {
		tracker.Count(name, 0)
	}
	c.write().last.Exec("INSERT INTO scout.crawl_runs (id, query, shard, started_at) SELECT coalesce(max(id), 0) + 1, ?, nullif(?, ''), ? FROM scout.crawl_runs",
		request.Search.Text, request.Shard.String(), client.Now())
	for _, phase := range []func() error{c.commit, c.search, c.enrich, c.countContributors} {
		err = phase()
		if err != nil {
			break
		}
	}
	c.result.Tally = c.Tally
	return &c.result, cmp.Or(c.end(err), err)
}

// score leaves every stored repository with a score, even after an interrupt.
func (c *crawl) score() error {
	task := c.tracker.Task("score")
	defer task.Finish()
	ctx, w := c.warehouse.Finishing(c.ctx)
	scored, err := catalog.Score(ctx, w, c.Weights, c.client.Now())
	task.Advance(scored - c.scored)
	c.scored = scored
	return err
}

func (c *crawl) end(stopped error) error {
	_, isQuota := errors.AsType[*github.QuotaError](stopped)
	outcome := "complete"
	switch {
	case errors.Is(stopped, context.Canceled):
		outcome = "interrupted"
	case stopped != nil && !isQuota:
		outcome = "failed"
	case isQuota || c.Errors > 0:
		outcome = "incomplete"
	}
	// A repository that keeps failing must not stop later crawls from searching.
	if stopped == nil && c.isSearched {
		c.write().last.Exec("DELETE FROM scout.done_slices WHERE crawl = ?", c.key())
	}
	status := c.client.Status()
	c.write().last.Exec(`UPDATE scout.crawl_runs SET finished_at = ?, outcome = ?, matches = ?, found = ?, slices = ?, new = ?, refreshed = ?, skipped = ?,
		snapshots = ?, enriched = ?, errors = ?, requests = ?, points = ?, rest_calls = ? WHERE id = (SELECT max(id) FROM scout.crawl_runs)`,
		c.client.Now(), outcome, c.result.Matches, c.Found, c.result.Slices, c.New, c.Refreshed, c.Skipped,
		c.Snapshots, c.Enriched, c.Errors, status.Requests, status.Points, status.RESTCharged)
	if err := c.commit(); err != nil {
		return err
	}
	return c.score()
}

// key is the same for two crawls if one can resume the other's work.
func (c *crawl) key() string { return fmt.Sprint(c.Search.Text, "\n", c.Shard, "\n", c.ForceRefresh) }

// isStale tells whether an enriched repository is due again.
func (c *crawl) isStale(s *storedRepository) bool {
	return c.ForceRefresh || (s.PushedAt.After(s.EnrichedAt) && c.client.Now().Sub(s.EnrichedAt) >= c.RefreshTTL)
}

// due gives the repositories of this query for which a flag is set, the best scores first.
func (c *crawl) due(flag string) ([]dueRow, error) {
	return selectRows[dueRow](c.job, `SELECT id, name, contributors, commits FROM scout.repositories
		WHERE `+flag+` AND gone_at IS NULL AND id IN (SELECT repository_id FROM scout.sightings WHERE query = ?)
		ORDER BY potential_score DESC NULLS LAST, stars DESC, id`, c.Search.Text)
}

type dueRow struct {
	ID           string `db:"id"`
	Name         string `db:"name"`
	Contributors *int64 `db:"contributors"`
	Commits      *int64 `db:"commits"`
}

// resumableFor is how long a slice stays done. After that its repositories are worth a new look.
const resumableFor = 48 * time.Hour
