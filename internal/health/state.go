// Package health answers "how complete is this?" for status, the reports, the ledger and the dashboard.
//
// A State is what the syncs have recorded. Assess judges the part of it that one reader depends on.
package health

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// OldAfter is the age at which data is called old. A nightly sync stays under it.
const OldAfter = 26 * time.Hour

// clockSlack is how far GitHub's clock may be ahead of this machine's before a sync's date is doubted.
const clockSlack = time.Hour

// everyStream stands for the stream in a gap that concerns them all.
const everyStream = "all"

// State is what the syncs have recorded about their own work.
type State struct {
	// Repositories are in the order of their names.
	Repositories []*Repository
	LastRun      Run
	// Quota is the last that GitHub stated. Its Limit is 0 if there is none.
	Quota Quota

	byID    map[string]*Repository
	gaps    []Gap
	refused refusals
	// unlisted are the owners whose repositories no sync has listed.
	unlisted []string
	// unpublished are the shards whose publish to ClickHouse has not finished.
	unpublished []string
	// isOlderCopy is true if an older hubtally published a shard.
	isOlderCopy bool
	// hasSince is true if any target has a --since.
	hasSince bool
	// shard is the share of the repositories that a warehouse holds, if it does not hold all.
	shard string
}

// Repository is a stored repository, with how far each of its streams has been read.
type Repository struct {
	ID, Name          string
	CreatedAt, GoneAt time.Time
	// Covered has the streams that have finished a pass.
	Covered map[string]Coverage
	// leftOut says why, for each stream that syncs do not read.
	leftOut map[string]string
}

// Span is a time for which data is complete. A zero From is all history, and a zero To is no time at all.
type Span struct{ From, To time.Time }

// Holds reports whether the span includes all from start to end.
func (s Span) Holds(start, end time.Time) bool {
	return !s.To.IsZero() && !start.Before(s.From) && !end.After(s.To)
}

// within gives what two spans have in common. The zero Span sets no bound here.
func (s Span) within(other Span) Span {
	if other.From.After(s.From) {
		s.From = other.From
	}
	if s.To.IsZero() || other.To.Before(s.To) {
		s.To = other.To
	}
	return s
}

// Coverage is a row of the coverage table.
type Coverage struct {
	Span
	IncludesOpen bool
}

// Gap is a row of the gaps table.
type Gap struct {
	Subject, Stream, Reason, Remedy string
	SubjectID, RepositoryID         string
	IsRetryable                     bool
	NoticedAt                       time.Time
	MissingFrom                     []string
}

// Run is how the last sync ended.
type Run struct {
	ID                               int64
	IsRunning, HasFailed, IsComplete bool
	// Cause is the error that stopped it, if one did.
	Cause string
	// WaitUntil is when the quota that stopped it is refilled.
	WaitUntil time.Time
}

// Quota is GitHub's hourly allowance of GraphQL points.
type Quota struct{ Limit, Remaining int64 }

// Streams lists those that are read for each repository.
func Streams() (streams []string) {
	for _, t := range schema.Tables {
		if t.Parent.Owner != schema.Organization {
			streams = append(streams, t.Streams...)
		}
	}
	slices.Sort(streams)
	return slices.Compact(streams)
}

// Find gives the repository with that id. One that is not stored has nothing covered.
func (s *State) Find(id string) *Repository {
	if r := s.byID[id]; r != nil {
		return r
	}
	return &Repository{ID: id}
}

// SyncedAt is when the latest finished pass began.
func (s *State) SyncedAt() (latest time.Time) {
	for _, r := range s.Repositories {
		for _, covered := range r.Covered {
			if covered.To.After(latest) {
				latest = covered.To
			}
		}
	}
	return latest
}

// HasGap reports whether a stream of one subject, such as the people of an organization, has a gap.
func (s *State) HasGap(subjectID, stream string) bool {
	return slices.ContainsFunc(s.gaps, func(g Gap) bool { return g.SubjectID == subjectID && g.isIn([]string{stream}) })
}

// isSynced reports whether syncs read a stream, or any of them for everyStream.
func (r *Repository) isSynced(stream string) bool {
	if stream == everyStream {
		return slices.ContainsFunc(Streams(), r.isSynced)
	}
	return r.leftOut[stream] == ""
}

func (r *Repository) leaveOut(reason string) {
	for _, stream := range Streams() {
		r.leftOut[stream] = reason
	}
}
