package scout

import (
	"context"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Estimate is what crawling a query would take if none of its matches were stored yet.
type Estimate struct {
	Matches, GraphQLRequests, RESTCalls int
	// IfLimited is the Duration if GitHub imposes a secondary limit.
	Duration, IfLimited time.Duration
}

// EstimateCrawl counts a query's matches, and stores nothing.
func EstimateCrawl(ctx context.Context, client *github.Client, w *warehouse.Warehouse, request CrawlRequest) (*Estimate, error) {
	j, _, err := newJob(ctx, client, w, nil, false)
	if err != nil {
		return nil, err
	}
	total := 0
	for _, s := range request.Search.slices(config.Shard{}, client.Now()) {
		j.countMatches(s, func(matches int) { total += matches })
	}
	if err := j.queue.Run(ctx); err != nil {
		return nil, err
	}
	if j.Errors > 0 {
		return nil, errors.New("GitHub would not count the query's matches: check it in GitHub's own search")
	}
	e := &Estimate{Matches: total / max(1, request.Shard.Count)}
	read := e.Matches
	if request.MaxPages > 0 {
		read = min(read, (e.Matches/aimedSize+1)*request.MaxPages*batch.MaxPage)
	}
	// A fifth more for counts, part-filled pages and READMEs under other names.
	e.GraphQLRequests = 1 + int(1.2*batch.WorkShare(read*(resultWork+detailsWork)))
	if !request.NoContributors {
		e.RESTCalls = read
	}
	status := client.Status()
	e.add(e.GraphQLRequests, github.TypicalResponse, status.GraphQL, status)
	e.add(e.RESTCalls, 400*time.Millisecond, status.REST, status)
	return e, nil
}

// add counts the time that so many calls take, by their latency or else by the hourly quota.
func (e *Estimate) add(calls int, each time.Duration, quota github.Quota, status github.Status) {
	const usualLimit = 5000
	if !quota.Known || quota.Limit == 0 {
		quota.Limit, quota.Remaining = usualLimit, usualLimit
	}
	waits := (max(0, calls-quota.Remaining) + quota.Limit - 1) / quota.Limit
	usual, ifLimited := status.Forecast(each*time.Duration(calls), status.Concurrency)
	e.Duration += max(usual, time.Hour*time.Duration(waits))
	e.IfLimited += max(ifLimited, time.Hour*time.Duration(waits))
}
