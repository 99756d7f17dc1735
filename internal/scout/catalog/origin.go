package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Origin says where a filter's matches came from.
type Origin struct {
	Host    string `json:"github_host,omitempty"`
	Matches int    `db:"matches" json:"matches"`
	// NamesSHA256 is of the matches' names in lower case, sorted, each with a line feed.
	NamesSHA256 string `db:"names_sha256" json:"names_sha256"`
	// CheckedFrom and CheckedTo span the times at which the matches were last read from GitHub.
	CheckedFrom  *time.Time `db:"checked_from" json:"checked_from"`
	CheckedTo    *time.Time `db:"checked_to" json:"checked_to"`
	WithoutQuery int        `db:"without_query" json:"without_query"`
	Queries      []Query    `json:"queries"`
}

// Query is a search that found some of the matches. Stored counts all that it found, whatever the filter.
type Query struct {
	Text         string     `db:"query" json:"query"`
	Matches      int        `db:"matches" json:"matches"`
	Stored       int        `db:"stored" json:"stored"`
	FirstFoundAt *time.Time `db:"first_found_at" json:"first_found_at"`
	LastFoundAt  *time.Time `db:"last_found_at" json:"last_found_at"`
	Crawls       []CrawlRun `json:"crawls"`
}

// CrawlRun is one crawl of a query. A crawl that was killed has no end, outcome or counts.
type CrawlRun struct {
	Shard      string     `db:"shard" json:"shard,omitempty"`
	StartedAt  time.Time  `db:"started_at" json:"started_at"`
	FinishedAt *time.Time `db:"finished_at" json:"finished_at"`
	Outcome    *string    `db:"outcome" json:"outcome"`
	Matches    *int       `db:"matches" json:"github_matches"`
	Found      *int       `db:"found" json:"found"`
	Coverage   *float64   `db:"coverage" json:"coverage"`
	Errors     *int       `db:"errors" json:"errors"`
}

// Trace finds the origin of all of a filter's matches.
func Trace(ctx context.Context, w *warehouse.Warehouse, f Filter) (origin Origin, err error) {
	where, err := f.where()
	if err != nil {
		return origin, err
	}
	with := "WITH picked AS (FROM " + f.matches(where) + ") "
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		origin, err = warehouse.First[Origin](ctx, lease, with+script("origin_matches"), where.args...)
		if err != nil {
			return err
		}
		queries, err := warehouse.Select[Query](ctx, lease, with+script("origin_queries"), where.args...)
		if err != nil {
			return err
		}
		origin.Queries = []Query{}
		for _, query := range queries {
			crawls, err := warehouse.Select[CrawlRun](ctx, lease, script("origin_crawls"), query.Text)
			if err != nil {
				return err
			}
			query.Crawls = append([]CrawlRun{}, crawls...)
			origin.Queries = append(origin.Queries, query)
		}
		origin.Host, err = lease.Host(ctx)
		return err
	})
	return origin, err
}

// Caveats says why the matches may not be all that GitHub has.
func (o Origin) Caveats() []string {
	caveats := []string{}
	for _, query := range o.Queries {
		if caveat := query.caveat(); caveat != "" {
			caveats = append(caveats, fmt.Sprintf("repositories may be missing for the query %q: %s", query.Text, caveat))
		}
	}
	if o.WithoutQuery > 0 {
		caveats = append(caveats, fmt.Sprintf("no query is known for %d of the %d matches, which were imported", o.WithoutQuery, o.Matches))
	}
	return caveats
}

func (q Query) caveat() string {
	if len(q.Crawls) == 0 {
		return "this warehouse has no record of its crawl"
	}
	switch last := q.Crawls[len(q.Crawls)-1]; {
	case last.Outcome == nil || *last.Outcome != "complete":
		return "its last crawl did not complete"
	case last.Coverage != nil && *last.Coverage < 1:
		return fmt.Sprintf("its last crawl found %d of GitHub's %d matches", *last.Found, *last.Matches)
	case last.Found != nil && q.Stored < *last.Found:
		return fmt.Sprintf("of the %d that its last crawl found, only %d are still stored", *last.Found, q.Stored)
	case last.Shard != "":
		return "its last crawl read only the shard " + last.Shard
	}
	return ""
}
