// Package discussions is the stream of discussions, with their comments and replies.
package discussions

import (
	"embed"
	"errors"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	name = "discussions"
	// version stands in each fingerprint. Raising it makes a sync fetch the stored history again.
	version = "v1"

	// The page sizes that the fragments fix.
	probedComments = 20
	firstComments  = 50

	countWork      = 1
	probeWork      = 30
	stubWork       = 4
	commentWork    = 2
	discussionWork = 10
)

//go:embed *.graphql
var fragments embed.FS

var feature = &stream.Feature{Name: name, Probe: "ProbeDiscussions", Stream: name}

// Stream reads each repository's discussions.
var Stream = &stream.Stream{Name: name, OnByDefault: true, Fragments: fragments, Features: []*stream.Feature{feature}, Open: open}

type reader struct {
	env *stream.Env
	// hasStored is true for the repositories of which a discussion is stored.
	hasStored map[string]bool
	// err is a failure to read the warehouse, which ends the sync.
	err error
}

func open(env *stream.Env) (stream.Reader, error) {
	r := &reader{env: env, hasStored: map[string]bool{}}
	ids, err := stream.Select[string](env, "SELECT DISTINCT repository_id FROM discussions")
	for _, id := range ids {
		r.hasStored[id] = true
	}
	return stream.Reader{Repository: r.probe, Finish: func() error { return r.err }}, err
}

// probe asks for a repository's latest discussions, and starts a pass over it.
func (r *reader) probe(repo *stream.Repository) {
	if !r.env.Features.Has(feature) {
		r.env.Coverage.End(repo.Key(name))
		return
	}
	p := newPass(r, repo)
	if p.last.Total == 0 {
		p.probe(stream.Ask(repo.ID, "DiscussionCount", countWork))
	} else {
		p.probe(stream.Ask(repo.ID, "DiscussionProbe", probeWork))
	}
}

func (p *pass) probe(ask batch.Ask) {
	stream.LookUp(p.env.Queue, ask, func(found *struct{ Discussions batch.Page[probed] }, err error) {
		p.total, p.head = found.Discussions.TotalCount, found.Discussions.Nodes
		switch {
		case batch.IsForbidden(err) || (err == nil && p.total == 0 && p.hasStored[p.repo.ID]):
			p.askIfSwitchedOff(err)
		case err != nil:
			p.env.Coverage.Fail(p.repo, name, err)
		case p.total > 0 && ask.Work == countWork:
			p.probe(stream.Ask(p.repo.ID, "DiscussionProbe", probeWork))
		default:
			p.start()
		}
	}, "nodes")
}

var errSwitchedOff = errors.New("discussions are switched off, so the stored ones cannot be checked")

// askIfSwitchedOff follows a refusal, or a list that has become empty. Where discussions are off,
// the first hides nothing, and the second proves no deletion.
func (p *pass) askIfSwitchedOff(refusal error) {
	ask := stream.Ask(p.repo.ID, "DiscussionSwitch", countWork)
	stream.LookUp(p.env.Queue, ask, func(found *struct{ HasDiscussionsEnabled bool }, err error) {
		isOff := err == nil && !found.HasDiscussionsEnabled
		switch {
		case isOff && p.hasStored[p.repo.ID]:
			gap := stream.GapFor(p.repo.Name, p.repo.ID, errSwitchedOff)
			gap.Remedy, gap.IsRetryable = "switch them on again, or leave the stream out with --skip", false
			p.env.Gaps.SetAndWarn(p.repo.Key(name), name, gap)
			p.env.Coverage.End(p.repo.Key(name))
		case !isOff && refusal != nil:
			p.env.Coverage.Fail(p.repo, name, refusal)
		case err != nil:
			p.env.Coverage.Fail(p.repo, name, err)
		default:
			p.start()
		}
	})
}
