package doctor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Outcome is how a stream fared.
type Outcome string

// The outcomes. Only Fails and Unfinished keep a sync from counting on the stream.
const (
	Works      Outcome = "works"
	HasGaps    Outcome = "works with gaps"
	NoRows     Outcome = "no rows to try"
	NotTried   Outcome = "organizations only"
	Fails      Outcome = "fails"
	Unfinished Outcome = "unfinished"
)

// Stream is the trial of one stream.
type Stream struct {
	Name      string
	IsDefault bool
	Outcome   Outcome
	Rows      int
	// Needs has the scopes and permissions that the token was found to lack.
	Needs []string
	// ServerLacks has the optional features that the server is too old for.
	ServerLacks []string
}

// Problem is the gaps of one stream that have the same reason. Gap is the first of them.
type Problem struct {
	stream.Gap
	Count int
}

func (r *Report) judgeStreams(trial *mirror.Trial, isCutShort bool) {
	for _, s := range mirror.Declared() {
		gaps := slices.DeleteFunc(slices.Clone(trial.Result.Gaps), func(gap stream.Gap) bool { return !concerns(gap, s) })
		one := Stream{Name: s.Name, IsDefault: s.OnByDefault, Rows: trial.Rows(s)}
		isUnread := one.Rows == 0 && !trial.Covers(s)
		switch {
		case !trial.Applies(s):
			one.Outcome = NotTried
		case slices.ContainsFunc(gaps, func(gap stream.Gap) bool {
			return gap.IsRetryable || isUnread || (one.Rows == 0 && gap.Permission != "")
		}):
			one.Outcome = Fails
		case isUnread && isCutShort:
			one.Outcome = Unfinished
		case len(gaps) > 0:
			one.Outcome = HasGaps
		case one.Rows == 0:
			one.Outcome = NoRows
		default:
			one.Outcome = Works
		}
		for _, gap := range gaps {
			one.Needs = appendNew(one.Needs, gap.Permission)
		}
		r.Streams = append(r.Streams, one)
	}
	r.noteFeatures(trial)
	r.groupProblems(trial.Result.Gaps)
}

// concerns reports whether a gap is in a stream. One that belongs to several goes by the name of its table.
func concerns(gap stream.Gap, s *stream.Stream) bool {
	table, _ := schema.Find(gap.Stream)
	return gap.Stream == s.Name || gap.Stream == stream.All || table.IsOfStream(s.Name)
}

// noteFeatures gives each missing feature to the stream that it is read with, or else to each that declares it.
func (r *Report) noteFeatures(trial *mirror.Trial) {
	for _, s := range mirror.Declared() {
		for _, f := range s.Features {
			lack := trial.Lacks(f)
			at := slices.IndexFunc(r.Streams, func(one Stream) bool { return one.Name == cmp.Or(f.Stream, s.Name) })
			_, isScope := errors.AsType[*github.ScopeError](lack)
			switch one := &r.Streams[at]; {
			case lack == nil || one.Outcome == NotTried:
			case isScope:
				one.Needs = appendNew(one.Needs, f.Scope)
			default:
				one.ServerLacks = appendNew(one.ServerLacks, f.Name)
			}
		}
	}
}

func (r *Report) groupProblems(gaps []stream.Gap) {
	for _, gap := range gaps {
		at := slices.IndexFunc(r.Problems, func(p Problem) bool { return p.Stream == gap.Stream && p.Reason == gap.Reason })
		if at < 0 {
			at, r.Problems = len(r.Problems), append(r.Problems, Problem{Gap: gap})
		}
		r.Problems[at].Count++
	}
}

func appendNew(list []string, entry string) []string {
	if entry == "" || slices.Contains(list, entry) {
		return list
	}
	return append(list, entry)
}

// Failing names the streams that a sync could not count on, of the default ones and the added ones.
func (r *Report) Failing(added ...string) (names []string) {
	for _, s := range r.Streams {
		if (s.IsDefault || slices.Contains(added, s.Name)) && (s.Outcome == Fails || s.Outcome == Unfinished) {
			names = append(names, s.Name)
		}
	}
	return names
}
