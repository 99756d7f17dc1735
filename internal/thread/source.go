// Package thread finds pull requests, issues and discussions by their text, and reads one of them whole.
package thread

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	//go:embed threads.sql
	threadsSQL string
	//go:embed posts.sql
	postsSQL string

	// withThreads starts every query. A copy of either would hold all stored text in memory.
	withThreads = "WITH threads AS NOT MATERIALIZED (\n" + threadsSQL + "), posts AS NOT MATERIALIZED (\n" + postsSQL + ")\n"
)

// streamOfKind names the stream that stores each kind of thread.
var streamOfKind = map[string]string{metric.PullRequestKind: "pulls", metric.IssueKind: "issues", metric.DiscussionKind: "discussions"}

var textTables = []string{"pull_requests", "issues", "comments", "reviews", "review_comments", "discussions", "discussion_comments"}

// allHistory is a start before any thread. The zero time would say that no history is needed.
var allHistory = time.Unix(0, 0)

// assess judges the data of these kinds of thread in the query's repositories.
func assess(ctx context.Context, w *warehouse.Warehouse, q *metric.Query, kinds []string) (health.Assessment, error) {
	state, err := health.Read(ctx, w, q.Engine())
	if err != nil {
		return health.Assessment{}, err
	}
	scope := health.Scope{Tables: append(q.TablesRead(), textTables...)}
	for _, kind := range kinds {
		scope.Streams = append(scope.Streams, streamOfKind[kind])
	}
	for _, repository := range q.SelectedRepositories() {
		scope.Repositories = append(scope.Repositories, state.Find(repository.ID))
		if q.Resolved("repo") != nil {
			scope.Owners = append(scope.Owners, health.OwnerOf(repository.Name))
		}
	}
	return state.Assess(scope), nil
}

// notesOn gives the notes that a report would have, with another name for what the gaps touch.
// An old thread can get a new comment, so the data's age always matters.
func notesOn(what string, a health.Assessment, start, now time.Time) []string {
	gapNote := a.GapNote(what)
	a.Gaps = nil
	notes := a.Notes(start, now, now)
	// Beside a stream that was never read, Notes leaves out the age of the others.
	if age := a.AgeNote(now); age != "" && !a.Stalest.IsZero() && !slices.Contains(notes, age) {
		notes = append(notes, age)
	}
	if gapNote != "" {
		notes = append(notes, gapNote)
	}
	return notes
}

// read calls fn with the options resolved against a snapshot.
func read(ctx context.Context, w *warehouse.Warehouse, options metric.Options, fn func(*metric.Query) error) error {
	options.By = "all"
	q, err := metric.NewQuery(options, metric.Population{})
	if err != nil {
		return err
	}
	return metric.Read(ctx, w, options, func(s *metric.Snapshot) error {
		if err := q.Resolve(s); err != nil {
			return err
		}
		return fn(&q)
	})
}
