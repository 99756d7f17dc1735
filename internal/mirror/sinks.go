package mirror

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// These bound memory while a commit is held up.
const (
	maxWaitingRows  = 100_000
	maxWaitingBytes = 32 << 20
)

// Finding is one difference that a verification found.
type Finding struct {
	Subject string
	Problem stream.Problem
	// What is the stream, or the list of the subject's that differs.
	What string
}

func newCommitter(env *stream.Env, result *Result) *warehouse.Committer[stream.Changes] {
	return &warehouse.Committer[stream.Changes]{Warehouse: env.Warehouse, Apply: stream.Apply, Committed: func(c *stream.Changes) {
		result.Tally = result.Plus(c.Tally)
		env.Tracker.Count("new", c.Tally.New)
		env.Tracker.Count("changed", c.Tally.Changed)
		env.Tracker.Count("deleted", c.Tally.Deleted)
	}}
}

func newSink(request Request, base syncSink) stream.Sink {
	switch {
	case request.DryRun:
		base.result.Estimate = &Estimate{}
		return dryRunSink{base}
	case request.Verify && request.Repair:
		return repairSink{base, storedKeys{}}
	case request.Verify:
		return verifySink{repairSink{base, storedKeys{}}}
	default:
		return base
	}
}

// syncSink accepts all work and stores all rows.
type syncSink struct {
	env       *stream.Env
	committer *warehouse.Committer[stream.Changes]
	result    *Result
	abort     func(error)
}

func (s syncSink) Write(add func(*stream.Changes)) {
	isFull := false
	s.committer.Add(func(c *stream.Changes) {
		add(c)
		isFull = c.Len() >= maxWaitingRows || c.TextBytes() >= maxWaitingBytes
	})
	if isFull {
		_ = s.Commit() // a failure is kept, and ends the sync at the timer's next commit
	}
}

func (s syncSink) Commit() error                                  { return s.committer.Commit(s.env.Ctx) }
func (syncSink) OfferListing(func(*Estimate)) bool                { return true }
func (syncSink) OfferFetch(func(*Estimate)) bool                  { return true }
func (syncSink) Note(stream.Problem, string, string)              {}
func (syncSink) Compare(string, string, []string, string, string) {}
func (syncSink) DoubtsStored() bool                               { return false }

// dryRunSink declines all work, and adds up its cost.
type dryRunSink struct{ syncSink }

func (dryRunSink) Write(func(*stream.Changes))              {}
func (dryRunSink) Commit() error                            { return nil }
func (s dryRunSink) OfferListing(cost func(*Estimate)) bool { return s.OfferFetch(cost) }

func (s dryRunSink) OfferFetch(cost func(*Estimate)) bool {
	if cost != nil {
		cost(s.result.Estimate)
	}
	return false
}

// repairSink is a sync that names each difference, and counts the stored rows.
type repairSink struct {
	syncSink
	keys storedKeys
}

// storedKeys has the keys that each query of Compare gave, by subject. Opening the file costs more than a query for all subjects does.
type storedKeys map[string]map[string][]string

func (k storedKeys) of(env *stream.Env, query, subjectID string) ([]string, error) {
	if k[query] != nil {
		return k[query][subjectID], nil
	}
	rows, err := stream.Select[struct {
		SubjectID string `db:"subject_id"`
		Key       string `db:"key"`
	}](env, "FROM ("+query+") stored(subject_id, key)")
	if err != nil {
		return nil, err
	}
	k[query] = map[string][]string{}
	for _, row := range rows {
		k[query][row.SubjectID] = append(k[query][row.SubjectID], row.Key)
	}
	return k[query][subjectID], nil
}

var errComparing = errors.New("compare with the warehouse")

func (repairSink) DoubtsStored() bool { return true }

func (s repairSink) Note(problem stream.Problem, subject, what string) {
	s.result.Findings = append(s.result.Findings, Finding{subject, problem, what})
}

func (s repairSink) Compare(subject, what string, keys []string, query, subjectID string) {
	stored, err := s.keys.of(s.env, query, subjectID)
	slices.Sort(stored)
	switch {
	case err != nil:
		s.abort(fmt.Errorf("%w: %w", errComparing, err))
	case len(stored) < len(keys):
		s.Note(stream.Missing, subject, what)
	case len(stored) > len(keys):
		s.Note(stream.Extra, subject, what)
	case !slices.Equal(stored, slices.Sorted(slices.Values(keys))):
		s.Note(stream.Stale, subject, what)
	}
}

// verifySink names the differences that a repair would, and mends none.
type verifySink struct{ repairSink }

func (verifySink) Write(func(*stream.Changes))     {}
func (verifySink) OfferFetch(func(*Estimate)) bool { return false }
