package stream

import (
	"errors"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
)

// Feature is a group of fields that a token or an older server may lack. One such field
// fails a whole query, so its fragments are left out of every query once it is known to be missing.
type Feature struct {
	Name string // as the user knows it
	// Probe is a fragment that names the fields under no node at all. It costs nothing, and fails exactly when they are missing.
	Probe     string
	Fragments []string
	Scope     string   // the classic token's scope that it needs, if any
	Stream    string   // set if it is read only with that stream, whose gap its absence then is
	Needs     *Feature // probed only once that one is known to be there
}

// Features knows which features this token and server have.
type Features struct {
	queue   *batch.Queue
	all     []*Feature
	lacking map[*Feature]error

	recalled map[string]probeResult // from earlier syncs, by name
	asked    map[*Feature]bool
	found    []probeResult
}

// NewFeatures takes the streams' features for present until a probe or an error shows otherwise.
func NewFeatures(queue *batch.Queue, streams []*Stream) *Features {
	var all []*Feature
	for _, s := range streams {
		all = append(all, s.Features...)
	}
	return &Features{
		queue: queue, all: Distinct(all, func(f *Feature) string { return f.Name }),
		lacking: map[*Feature]error{}, recalled: map[string]probeResult{}, asked: map[*Feature]bool{},
	}
}

// Has reports whether a feature can be read.
func (s *Features) Has(f *Feature) bool { return s.lacking[f] == nil }

// Lack gives the reason why a feature cannot be read, or nil.
func (s *Features) Lack(f *Feature) error { return s.lacking[f] }

// IsExpected reports whether a feature was there at the last sync, as was any that it needs.
func (s *Features) IsExpected(f *Feature) bool {
	last, isRecalled := s.recalled[f.Name]
	return isRecalled && !last.IsMissing && (f.Needs == nil || s.IsExpected(f.Needs))
}

// ProbeLikely queues the probes that are likely to pass. They share a sync's first request, so a loss is noticed at no cost.
func (s *Features) ProbeLikely() {
	for _, f := range s.all {
		if s.IsExpected(f) || (f.Needs == nil && !s.recalled[f.Name].IsMissing) {
			s.probe(f)
		}
	}
}

// ProbeMissing settles the features that were missing at the last sync, given the headers of GitHub's first answer.
// A refusal whose cause is unchanged stands. Any other is probed again: here, or by ProbeDependent if it needs another feature.
func (s *Features) ProbeMissing(identity github.Identity, now time.Time) {
	for _, f := range s.all {
		if refusal := s.recalled[f.Name].standingRefusal(identity, now); refusal != nil {
			s.disable(f, refusal)
		} else if f.Needs == nil {
			s.probe(f)
		}
	}
}

// ProbeDependent settles the features that need another. Probes that fail are found
// by halving, so a token with no board scope is spared four of them.
func (s *Features) ProbeDependent() {
	for _, f := range s.all {
		switch {
		case f.Needs == nil:
		case !s.Has(f.Needs):
			s.disable(f, s.lacking[f.Needs])
		case s.Has(f):
			s.probe(f)
		}
	}
}

// probe asks for a feature, unless this sync has done so.
func (s *Features) probe(f *Feature) {
	if s.asked[f] {
		return
	}
	s.asked[f] = true
	s.queue.Add(batch.Ask{Fragments: []string{f.Probe}, Alone: s.recalled[f.Name].IsMissing, Done: func(answer batch.Answer) error {
		if batch.IsUnsupported(answer.Err) {
			s.disable(f, answer.Err)
			s.found = append(s.found, resultOf(f, answer.Err))
		} else {
			s.found = append(s.found, resultOf(f, nil))
		}
		return nil
	}})
}

func (s *Features) disable(f *Feature, cause error) {
	s.lacking[f] = cause
	s.queue.Drop(f.Fragments...)
}

// DisableOnScopeError switches off the features whose scope err names, and reports whether there were any.
// GitHub may notice a missing scope only once an answer holds such an object, after the probe.
func (s *Features) DisableOnScopeError(err error) (disabled bool) {
	missing, ok := errors.AsType[*github.ScopeError](err)
	for _, f := range s.all {
		if ok && slices.Contains(missing.Scopes, f.Scope) {
			s.disable(f, err)
			disabled = true
		}
	}
	return disabled
}

// RecordGaps records a gap for each missing feature that this sync wanted, and warns once for each cause.
func (s *Features) RecordGaps(gaps *Gaps, repositories []*Repository) {
	var causes []Gap
	for _, f := range s.all {
		key := Key{f.Name, f.Stream}
		switch {
		case f.Stream == "":
		case s.Has(f) || (f.Needs != nil && !s.Has(f.Needs)):
			gaps.Set(key)
		case slices.ContainsFunc(repositories, func(repo *Repository) bool { return repo.Wants(f.Stream) }):
			gap := GapFor(f.Name, "", s.lacking[f])
			gaps.Set(key, gap)
			if at := slices.IndexFunc(causes, func(other Gap) bool { return other.Reason == gap.Reason }); at >= 0 {
				causes[at].Subject += ", " + f.Name
			} else {
				causes = append(causes, gap)
			}
		}
	}
	for _, gap := range causes {
		gaps.Warn(gap.Subject, gap)
	}
}
