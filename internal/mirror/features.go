package mirror

import (
	"errors"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
)

// feature is a group of fields that a token or an older server may lack. One such field
// fails a whole query, so its fragments are left out of every query once it is known to be missing.
type feature struct {
	name      string // as the user knows it
	probe     string
	fragments []string
	scope     string // the classic token's scope that it needs, if any
	stream    string // set if its absence is a gap whenever that stream is synced
}

var (
	teamsFeature = &feature{name: "members and teams", probe: "ProbeTeams", fragments: []string{"RequestedTeam"}, scope: "read:org"}
	typesFeature = &feature{name: "issue types", probe: "ProbeIssueTypes", fragments: []string{"IssueType", "IssueTypeEvents"}, stream: Issues}

	// A server without the switch cannot have it off, so nothing is lost.
	switchFeature = &feature{name: "the pull request switch", probe: "ProbePullSwitch", fragments: []string{"PullSwitch"}}

	features = []*feature{teamsFeature, typesFeature, switchFeature}
)

func (r *run) has(f *feature) bool { return r.lacking[f] == nil }

func (r *run) probeFeatures() {
	for _, f := range features {
		r.queue.Add(batch.Ask{Fragments: []string{f.probe}, Done: func(answer batch.Answer) error {
			if batch.IsUnsupported(answer.Err) {
				r.lose(f, answer.Err)
			}
			return nil
		}})
	}
}

func (r *run) lose(f *feature, cause error) {
	r.lacking[f] = cause
	r.queue.Drop(f.fragments...)
}

// explains reports whether err is about a scope that a feature needs, which is then dropped.
// GitHub may notice a missing scope only once an answer holds such an object, after the probe.
func (r *run) explains(err error) (explained bool) {
	missing, ok := errors.AsType[*github.ScopeError](err)
	for _, f := range features {
		if ok && slices.Contains(missing.Scopes, f.scope) {
			r.lose(f, err)
			explained = true
		}
	}
	return explained
}

// reportFeatures records a gap for each missing feature that this sync wanted.
func (r *run) reportFeatures() {
	for _, f := range features {
		key := streamKey{f.name, f.stream}
		switch {
		case f.stream == "":
		case r.has(f):
			r.setGaps(key)
		case slices.ContainsFunc(r.repositories, func(repo *repository) bool { return repo.wants(f.stream) }):
			gap := gapFor(f.name, "", r.lacking[f])
			r.warnOf(f.name, gap)
			r.setGaps(key, gap)
		}
	}
}
