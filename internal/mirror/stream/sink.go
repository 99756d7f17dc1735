package stream

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// maxWaitingRows bounds memory while a commit is held up.
const maxWaitingRows = 100_000

// ErrComparing is the cause with which a sink aborts a verification.
var ErrComparing = errors.New("compare with the warehouse")

// Sink takes what the streams find. A sync, a dry run, a verification and a repair differ only in their sink.
type Sink struct {
	Env       *Env
	Committer *warehouse.Committer[Changes]
	Abort     func(error)
	// Stores is false in a dry run and a verification, which fetch nothing that would mend a difference.
	Stores bool
	// Verifies names each difference in Findings, and counts the stored rows, as some may have been lost.
	Verifies bool
	Findings []Finding
	// Estimate is set in a dry run, and adds up the cost of the work that is declined.
	Estimate *Estimate
}

// Write adds changes. What one call adds is committed together.
func (s *Sink) Write(add func(*Changes)) {
	if !s.Stores {
		return
	}
	waitingRows := 0
	s.Committer.Add(func(c *Changes) {
		add(c)
		waitingRows = c.Len()
	})
	if waitingRows >= maxWaitingRows {
		_ = s.Commit() // a failure is kept, and ends the sync at the timer's next commit
	}
}

// Commit stores what was written, so that a read sees it.
func (s *Sink) Commit() error { return s.Committer.Commit(s.Env.Ctx) }

// Lists reports whether to read what shows differences.
func (s *Sink) Lists() bool { return s.Estimate == nil }

// OfferListing is Lists for work that is large enough to count. A dry run calls cost.
func (s *Sink) OfferListing(cost func(*Estimate)) (accepted bool) {
	if !s.Lists() {
		cost(s.Estimate)
	}
	return s.Lists()
}

// OfferFetch asks in the same way for leave to read what mends a difference.
func (s *Sink) OfferFetch(cost func(*Estimate)) (accepted bool) {
	return s.OfferListing(cost) && s.Stores
}

// Note names a difference between the warehouse and GitHub.
func (s *Sink) Note(problem Problem, subject, what string) {
	if s.Verifies {
		s.Findings = append(s.Findings, Finding{subject, problem, what})
	}
}

// Compare checks the keys of one of a subject's lists against the stored ones, which a query gives.
// It must come before the list is written, which may be committed at any moment.
func (s *Sink) Compare(subject, what string, keys []string, query string, args ...any) {
	if !s.Verifies {
		return
	}
	stored, err := Select[string](s.Env, query, args...)
	slices.Sort(stored)
	switch {
	case err != nil:
		s.Abort(fmt.Errorf("%w: %w", ErrComparing, err))
	case len(stored) < len(keys):
		s.Note(Missing, subject, what)
	case len(stored) > len(keys):
		s.Note(Extra, subject, what)
	case !slices.Equal(stored, slices.Sorted(slices.Values(keys))):
		s.Note(Stale, subject, what)
	}
}

// Finding is one difference that a verification found.
type Finding struct {
	Subject string
	Problem Problem
	// What is the stream, or the list of the subject's that differs.
	What string
}

// Problem is how the warehouse differs from GitHub.
type Problem string

// The ways to differ.
const (
	Missing Problem = "missing"
	Stale   Problem = "stale"
	Extra   Problem = "extra"
)

// Difference names the problem of something that differs.
func Difference(isStored, isOnGitHub bool) Problem {
	switch {
	case !isStored:
		return Missing
	case !isOnGitHub:
		return Extra
	default:
		return Stale
	}
}

// Estimate is the work that a sync would do. Each request costs one point.
type Estimate struct {
	items    map[string]int
	requests map[string]float64
}

// Of gives the items that a stream would fetch, and the points that would take.
func (e *Estimate) Of(stream string) (items, points int) {
	return e.items[stream], int(math.Ceil(e.requests[stream]))
}

// Add counts items that take so many requests.
func (e *Estimate) Add(stream string, items int, requests float64) {
	if e.items == nil {
		e.items, e.requests = map[string]int{}, map[string]float64{}
	}
	e.items[stream] += items
	e.requests[stream] += requests
}

// AddRows counts items that are rows of a list.
func (e *Estimate) AddRows(stream string, rows, workEach int) {
	e.Add(stream, rows, batch.WorkShare(rows*workEach))
}
