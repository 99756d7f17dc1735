package mirror

import (
	"cmp"
	"context"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/progress"
)

// The size of a trial, which is the same for a target of any size.
const (
	trialRepositories = 10
	trialRows         = 3
)

// Trial is a sync of a few rows of each list, which has no warehouse and stores nothing.
// It runs the streams' own readers, so a stream needs nothing more to take part.
type Trial struct {
	env     *stream.Env
	client  *github.Client
	plan    *plan
	changes stream.Changes
	// Result has the targets that were found, and the gaps that were met.
	Result Result
}

// NewTrial prepares a trial whose requests go through sender, on their way to client.
func NewTrial(ctx context.Context, client *github.Client, sender batch.Client) (*Trial, error) {
	library, err := loadFragments()
	if err != nil {
		return nil, err
	}
	t, queue := &Trial{client: client}, batch.NewQueue(sender, library.Without())
	t.env = &stream.Env{
		Ctx: ctx, Queue: queue, Tracker: progress.New(), Token: client.TokenKind(),
		Features: stream.NewFeatures(queue, streams), Forgotten: map[string]bool{},
	}
	t.env.Sink = trialSink{syncSink{env: t.env, result: &t.Result}, &t.changes}
	return t, nil
}

// trialSink accepts all work, and keeps the rows only to count them.
type trialSink struct {
	syncSink
	changes *stream.Changes
}

func (s trialSink) Write(add func(*stream.Changes)) { add(s.changes) }
func (trialSink) Commit() error                     { return nil }

// VisibleTarget gives the owner of a repository that the token has a part in, an organization if it can, or else "".
func (t *Trial) VisibleTarget() (Name, error) {
	var owner stream.Actor
	type viewer struct {
		Repositories batch.Page[struct{ Owner stream.Actor }]
	}
	stream.LookUp(t.env.Queue, stream.Ask("", "ViewerOwners", repositoryWork), func(found *viewer, _ error) {
		for _, repo := range found.Repositories.Nodes {
			if repo != nil && (owner.Login == "" || (owner.Kind != organizationKind && repo.Owner.Kind == organizationKind)) {
				owner = repo.Owner
			}
		}
	}, "nodes")
	err := t.env.Queue.Run(t.env.Ctx)
	return Name(owner.Login), err
}

// Read tries every stream, whether or not it is on by default. What it has read counts however it ends.
func (t *Trial) Read(targets []Name) (err error) {
	every := Streams()
	t.plan, err = newPlan(t.env, Request{Targets: targets, Choices: Choices{Only: &every}}, &t.Result, t.client)
	if err != nil {
		return err
	}
	t.env.Queue.Sample(batch.MaxPage)
	err = t.plan.findRepositories()
	if err == nil {
		t.chooseRepositories()
		t.env.Queue.Sample(trialRows)
		err = collect(t.env, t.plan.targets)
	}
	t.env.Queue.Sample(0)
	t.env.Queue.Clear()
	if err != nil {
		t.env.Features.RecordGaps(t.env.Gaps, t.env.Repositories)
	}
	t.Result.Gaps = t.env.Gaps.Met()
	return err
}

// chooseRepositories keeps the busiest, and half of them private if it can: a public one needs no permission.
func (t *Trial) chooseRepositories() {
	var private, rest []*stream.Repository
	for _, repo := range t.env.Repositories {
		if t.plan.storedRepositories[repo.ID].IsPrivate && len(private) < trialRepositories/2 {
			private = append(private, repo)
		} else {
			rest = append(rest, repo)
		}
	}
	t.env.Repositories = slices.Concat(private, rest[:min(len(rest), trialRepositories-len(private))])
}

// Repositories counts those that were tried, and the private ones among them.
func (t *Trial) Repositories() (all, private int) {
	for _, repo := range t.env.Repositories {
		if t.plan.storedRepositories[repo.ID].IsPrivate {
			private++
		}
	}
	return len(t.env.Repositories), private
}

// Applies reports whether any target is of a kind that has the stream.
func (t *Trial) Applies(s *stream.Stream) bool {
	return !s.PerOrganization || slices.ContainsFunc(t.plan.targets, func(one *resolution) bool { return one.Kind == organizationKind })
}

// Rows counts what was read for the tables that only this stream writes.
func (t *Trial) Rows(s *stream.Stream) (rows int) {
	for _, table := range s.Tables() {
		if len(table.Streams) == 1 {
			rows += t.changes.Count(table.Name)
		}
	}
	return rows
}

// Covers reports whether the stream was read to its end in some repository.
func (t *Trial) Covers(s *stream.Stream) bool {
	return slices.ContainsFunc(t.env.Repositories, func(repo *stream.Repository) bool {
		covered, _ := t.env.Coverage.Of(repo.Key(s.Name))
		return !covered.To.IsZero()
	})
}

// Lacks gives the reason why the token or the server does without a feature, or nil.
func (t *Trial) Lacks(f *stream.Feature) error { return t.env.Features.Lack(f) }

// TestAssumptions runs the tests that the streams declare. It follows Read.
func (t *Trial) TestAssumptions() (tested []stream.Assumption, err error) {
	for _, s := range streams {
		if s.TestAssumptions != nil {
			own, ownErr := s.TestAssumptions(t.env)
			t.env.Queue.Clear()
			tested, err = append(tested, own...), cmp.Or(err, ownErr)
		}
	}
	return tested, err
}
