package health

import (
	"slices"
	"strings"
	"time"
)

// Scope is the data that one reader depends on.
type Scope struct {
	Repositories []*Repository
	Streams      []string
	// Tables are those that it reads. A gap that names only others cannot change it.
	Tables []string
	// Owners, unless nil, are the only ones whose unseen repositories would count, in lower case.
	Owners []string
}

// Part is one stream of one repository.
type Part struct {
	*Repository
	Stream string
}

// Reason says why syncs leave the part out.
func (p Part) Reason() string { return p.leftOut[p.Stream] }

// Assessment is how complete the data of a scope is.
type Assessment struct {
	Scope
	// Complete is the span that every synced part covers. Parts that are not synced hold nothing back, and
	// decide it only where there is no other.
	Complete Span
	// Stalest is the earliest end of a finished pass over a synced part.
	Stalest time.Time
	// Synced counts the repositories with a synced part.
	Synced int
	// Unread are the synced parts that have not finished a pass, and Refused those where a lasting gap says that none will.
	Unread, Refused []Part
	// Unsynced are the parts that syncs leave out.
	Unsynced []Part
	// Unlisted are the owners whose repositories no sync has listed.
	Unlisted []string
	// Gaps are those that could change what the reader sees, the retryable ones first.
	Gaps    []Gap
	LastRun Run
	Quota   Quota

	// freshest is the latest end of a finished pass over a synced part.
	freshest    time.Time
	unpublished []string
	isOlderCopy bool
	hasSince    bool
	shard       string
}

// Overall assesses all that is stored.
func (s *State) Overall() Assessment {
	a := s.assessCoverage(Scope{Repositories: s.Repositories, Streams: Streams()})
	a.Gaps = slices.Clone(s.gaps)
	return a
}

// Assess judges a scope.
func (s *State) Assess(scope Scope) Assessment {
	a, ids := s.assessCoverage(scope), map[string]bool{}
	for _, r := range scope.Repositories {
		ids[r.ID] = true
	}
	for _, g := range s.gaps {
		// A gap with no repository is about a board, a feature, or an owner whose repositories it may hide.
		isInside := ids[g.RepositoryID] || (g.RepositoryID == "" && (g.Stream != everyStream || scope.includesOwnerOf(g.Subject)))
		if isInside && g.canChange(scope.Streams, scope.Tables) {
			a.Gaps = append(a.Gaps, g)
		}
	}
	return a
}

// Complete is an Assessment's Complete alone.
func (s *State) Complete(scope Scope) Span { return s.assessCoverage(scope).Complete }

func (s *State) assessCoverage(scope Scope) Assessment {
	a := Assessment{Scope: scope, LastRun: s.LastRun, Quota: s.Quota, unpublished: s.unpublished, isOlderCopy: s.isOlderCopy, shard: s.shard, hasSince: s.hasSince}
	var synced, unsynced Span
	for _, r := range scope.Repositories {
		if slices.ContainsFunc(scope.Streams, r.isSynced) {
			a.Synced++
		}
		for _, stream := range scope.Streams {
			covered, isCovered := r.Covered[stream]
			switch {
			case !r.isSynced(stream):
				a.Unsynced = append(a.Unsynced, Part{r, stream})
				if isCovered {
					unsynced = unsynced.within(covered.Span)
				}
			case isCovered:
				synced = synced.within(covered.Span)
				if covered.To.After(a.freshest) {
					a.freshest = covered.To
				}
			case s.refused.has(r.ID, stream):
				a.Refused = append(a.Refused, Part{r, stream})
			default:
				a.Unread = append(a.Unread, Part{r, stream})
			}
		}
	}
	a.Unlisted = slices.DeleteFunc(slices.Clone(s.unlisted), func(owner string) bool { return !scope.includesOwnerOf(owner) })
	a.Stalest = synced.To
	switch {
	case a.Incomplete()+len(a.Refused)+len(a.unpublished) > 0:
	case a.Synced > 0:
		a.Complete = synced
	default:
		a.Complete = unsynced
	}
	return a
}

func (s Scope) includesOwnerOf(name string) bool {
	return s.Owners == nil || slices.Contains(s.Owners, OwnerOf(name))
}

// OwnerOf gives the owner in an owner's or a repository's name, in lower case.
func OwnerOf(name string) string {
	owner, _, _ := strings.Cut(name, "/")
	return strings.ToLower(owner)
}

// Incomplete counts what a sync has yet to finish for the first time: parts, and owners' lists of repositories.
func (a Assessment) Incomplete() int { return len(a.Unread) + len(a.Unlisted) }

// UnreadRepositories counts those with an unread part.
func (a Assessment) UnreadRepositories() int { return len(namesOf(a.Unread)) }

// IsOld reports whether the synced data ends too long before a moment.
func (a Assessment) IsOld(now time.Time) bool {
	return !a.Stalest.IsZero() && now.Sub(a.Stalest) > OldAfter
}

// IsMisdated reports whether a wrong clock dated a sync in the future, which hides the age of the data.
// The machine's own time counts too, since now may be an --as-of in the past.
func (a Assessment) IsMisdated(now time.Time) bool {
	return a.freshest.Sub(now) > clockSlack && time.Until(a.freshest) > clockSlack
}

// Reaches reports whether the span is complete from start until shortly before now.
func (s Span) Reaches(start, now time.Time) bool { return s.Holds(start, now.Add(-OldAfter)) }

func namesOf(parts []Part) (names []string) {
	for _, p := range slices.CompactFunc(slices.Clone(parts), func(a, b Part) bool { return a.ID == b.ID }) {
		names = append(names, p.Name)
	}
	return names
}

func streamsOf(parts []Part) (streams []string) {
	for _, p := range parts {
		streams = append(streams, p.Stream)
	}
	slices.Sort(streams)
	return slices.Compact(streams)
}
