package stream

import (
	"math"

	"github.com/hubtally/hubtally/internal/github/batch"
)

// Sink takes what the streams find. A sync, a dry run, a verification and a repair differ only in their sink.
type Sink interface {
	// Write adds changes. What one call adds is committed together.
	Write(add func(*Changes))
	// Commit stores what was written, so that a read sees it.
	Commit() error
	// OfferListing asks for leave to read what shows differences, and OfferFetch to read what mends one.
	// A sink that declines may call cost, which is nil for work too small to count.
	OfferListing(cost func(*Estimate)) (accepted bool)
	OfferFetch(cost func(*Estimate)) (accepted bool)
	// Note names a difference between the warehouse and GitHub.
	Note(problem Problem, subject, what string)
	// Compare offers the keys of one of a subject's lists. The query gives the stored ones of all subjects, as two columns:
	// the subject's id and a key. It runs once. Compare must come before the list is written, which may be committed at any moment.
	Compare(subject, what string, keys []string, query, subjectID string)
	// DoubtsStored reports whether rows that earlier syncs wrote may have been lost since, and must be counted.
	DoubtsStored() bool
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
