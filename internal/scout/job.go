// Package scout finds repositories through GitHub's search, past its cap of 1,000 results, and keeps them fresh.
package scout

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"sync"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

//go:embed *.graphql
var graphQLFiles embed.FS

var loadFragments = sync.OnceValues(func() (*batch.Library, error) { return batch.Load(graphQLFiles) })

// maxShownErrors is how many failures get a warning of their own.
const maxShownErrors = 5

// Tally is what a crawl or a poll did.
type Tally struct {
	Found     int `db:"found"`
	New       int `db:"new"`
	Refreshed int `db:"refreshed"`
	Skipped   int `db:"skipped"`
	Snapshots int `db:"snapshots"`
	Enriched  int `db:"enriched"`
	Errors    int `db:"errors"`
	Gone      int
}

// job is what a crawl and a poll have in common. Its methods are for one goroutine.
type job struct {
	ctx       context.Context
	client    *github.Client
	queue     *batch.Queue
	warehouse *warehouse.Warehouse
	committer *warehouse.Committer[writes]
	tracker   *progress.Tracker
	Tally

	known    map[string]*storedRepository // by id
	imported map[string][]string          // ids of imported rows, by name in lower case
}

// newJob takes the lock, unless nothing is to be written.
func newJob(ctx context.Context, client *github.Client, w *warehouse.Warehouse, tracker *progress.Tracker, isWriting bool) (j *job, release func(), err error) {
	library, err := loadFragments()
	if err == nil {
		err = w.CheckHost(ctx, client.Endpoint().Host)
	}
	var pace warehouse.Pace
	if err == nil {
		pace, err = w.Pace(ctx)
	}
	release = func() {}
	if err == nil && isWriting {
		release, err = w.Claim(catalog.Job)
	}
	if err != nil {
		return nil, nil, err
	}
	client.ResumePace(github.Pace(pace))
	w = w.ForJob(catalog.Job)
	j = &job{
		ctx: ctx, client: client, queue: batch.NewQueue(client, library.Without()), warehouse: w, tracker: tracker,
		known: map[string]*storedRepository{}, imported: map[string][]string{},
	}
	j.committer = &warehouse.Committer[writes]{Warehouse: w, Apply: j.apply}
	return j, release, nil
}

func (j *job) count(counter *int, name string) {
	*counter++
	j.tracker.Count(name, 1)
}

// fail notes something that could not be read. It stays due, so the next run tries it again.
func (j *job) fail(what string, cause error) {
	j.count(&j.Errors, "errors")
	if j.Errors <= maxShownErrors {
		j.tracker.Warn(fmt.Sprintf("%s cannot be read: %v", what, cause))
	}
}

// runQueue works the queue off, and commits what has come in however that ends.
func (j *job) runQueue() error {
	stopped := j.queue.Run(j.ctx)
	return cmp.Or(j.commit(), stopped)
}

type count struct{ TotalCount int64 }

type named struct{ Name string }
