package mirror

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNoTargets means that a sync was given no target and has none to repeat.
var ErrNoTargets = usage.Errorf("nothing to sync yet: name an organization, a user or a repository, as in `hubtally sync cli/cli`")

// ErrOtherShard means that the warehouse holds another share of the repositories than was asked for.
var ErrOtherShard = usage.Errorf("a warehouse holds one share for good: leave out --shard, or name another file with --db")

// unansweredError means that GitHub did not answer a sync's first questions.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

// plan settles which targets and repositories a sync reads, and what it wants of each.
type plan struct {
	env     *stream.Env
	request Request
	result  *Result
	targets []*resolution

	sampleIDs          []string
	storedTargets      []*target
	storedRepositories map[string]repositoryRow
	admitted           map[string]*stream.Repository
}

// newPlan resolves the targets, and completes env.
func newPlan(env *stream.Env, request Request, result *Result, client *github.Client) (*plan, error) {
	p := &plan{env: env, request: request, result: result, storedRepositories: map[string]repositoryRow{}, admitted: map[string]*stream.Repository{}}
	if err := checkStreams(AddedStreams(request.Project.With)); err != nil {
		return nil, usage.Errorf("the config file's with: %w", err)
	}
	if err := env.Read(p.load); err != nil {
		return nil, err
	}
	if wanted, own := request.Shard, env.Share.Shard; wanted != nil && *wanted != own {
		if own != (config.Shard{}) || len(p.storedTargets) > 0 {
			return nil, fmt.Errorf("this is shard %s, not %s; %w", cmp.Or(own.String(), "1/1"), cmp.Or(wanted.String(), "1/1"), ErrOtherShard)
		}
		env.Share.Shard = *wanted
	}
	env.Features.ProbeLikely()
	resolved, err := p.resolveTargets()
	if err != nil {
		return nil, err
	}
	env.Features.ProbeMissing(client.Identity(), client.Now())
	if err := env.Queue.Run(env.Ctx); err != nil {
		return nil, unansweredError{err}
	}
	env.StartedAt = client.Now()
	if err := env.Load(client.Now); err != nil {
		return nil, err
	}
	p.targets = p.adoptTargets(resolved)
	if len(p.targets) == 0 {
		return nil, UnknownError(result.Unknown)
	}
	return p, nil
}

func (p *plan) load(lease *warehouse.Lease) (err error) {
	if !p.env.Full {
		if err := p.env.Features.Recall(p.env.Ctx, lease); err != nil {
			return err
		}
	}
	targets, targetsErr := warehouse.Select[target](p.env.Ctx, lease, "FROM targets ORDER BY lower(name)")
	for i := range targets {
		p.storedTargets = append(p.storedTargets, &targets[i])
	}
	forgotten, forgottenErr := warehouse.Select[string](p.env.Ctx, lease, "SELECT id FROM forgotten_repositories")
	for _, id := range forgotten {
		p.env.Forgotten[id] = true
	}
	sampleIDs, samplesErr := warehouse.Select[string](p.env.Ctx, lease, sampleIDsSQL)
	p.sampleIDs = sampleIDs
	_, p.env.Share.Shard, err = lease.Collector(p.env.Ctx)
	return errors.Join(targetsErr, forgottenErr, samplesErr, err,
		stream.Index(p.env.Ctx, lease, "FROM repositories", p.storedRepositories, func(row repositoryRow) string { return row.ID }))
}

// save stores the targets and the shard, for a sync with no arguments to repeat.
func (p *plan) save(c *stream.Changes) {
	rows := make([]target, len(p.storedTargets))
	for i, t := range p.storedTargets {
		rows[i] = *t
	}
	warehouse.Replace(&c.Batch, stream.Scope("targets"), nil, rows...)
	c.Exec("UPDATE collector SET shard = nullif(?, '')", p.env.Share.String())
}

// everyStreamOf is the key of a gap that concerns all of an owner or a repository.
func everyStreamOf(id string) stream.Key { return stream.Key{ID: id, Stream: stream.All} }

// resolution is what GitHub said of one target.
type resolution struct {
	*target
	repository *repositoryNode
	err        error
}

// reads reports whether a stream applies to the target.
func (one *resolution) reads(s *stream.Stream) bool {
	return one.err == nil && one.wants(s) && (!s.PerOrganization || one.Kind == organizationKind)
}

// resolveTargets asks GitHub who the targets are today. Stored ones go by id, so that they
// follow a rename instead of whoever took the name.
func (p *plan) resolveTargets() ([]*resolution, error) {
	names := p.request.Targets
	var asked []*resolution
	if len(names) == 0 {
		for _, t := range p.storedTargets {
			asked = append(asked, &resolution{target: t})
		}
		names = slices.DeleteFunc(slices.Clone(p.request.Configured), func(name Name) bool { return p.storedTarget("", name) != nil })
	}
	for _, name := range names {
		fresh := &target{Name: string(name), Kind: organizationKind}
		if name.IsRepository() {
			fresh.Kind = repositoryKind
		}
		asked = append(asked, &resolution{target: fresh})
	}
	if len(asked) == 0 {
		return nil, ErrNoTargets
	}
	for _, one := range asked {
		p.env.Queue.Add(one.ask())
		p.foresee(p.storedTarget(one.ID, Name(one.Name)))
	}
	p.checkSampleIDs()
	err := p.env.Queue.Run(p.env.Ctx)
	if err != nil {
		return nil, unansweredError{err}
	}
	for _, one := range asked {
		err = cmp.Or(err, p.checkRepositoryIDs(one.repository))
	}
	return asked, err
}

// foresee lets the first lists of a target whose id is known share the request that resolves it.
func (p *plan) foresee(t *target) {
	if t == nil || t.ID == "" {
		return
	}
	if t.Kind != repositoryKind {
		ownedRepositories(t).Foresee(p.env.Queue)
	}
	wanted := *t
	wanted.Options = p.request.over(t.Options)
	for _, s := range streams {
		if s.Foresee != nil && wanted.wants(s) {
			s.Foresee(p.env, t.forStreams())
		}
	}
}

func (t *target) forStreams() stream.Target {
	return stream.Target{ID: t.ID, Name: t.Name, IsRepository: t.Kind == repositoryKind, PublicOnly: t.PublicOnly}
}

func (one *resolution) ask() batch.Ask {
	owner, name, _ := strings.Cut(one.Name, "/")
	fragment := "Owner"
	if one.Kind == repositoryKind {
		fragment = "Repository"
	}
	ask := batch.Ask{ID: one.ID, Fragments: []string{fragment + "ByID"}, Work: repositoryWork, Done: one.take}
	if one.ID == "" {
		ask.Fragments = []string{fragment + "ByName"}
		ask.Args = []batch.Arg{batch.Text("owner", "String!", owner), batch.Text("name", "String!", name)}
	}
	return ask
}

func (one *resolution) take(answer batch.Answer) error {
	found := *one.target
	if one.Kind == repositoryKind {
		_, one.err = answer.Decode(&one.repository)
		if one.err == nil {
			found.ID, found.Name = one.repository.ID, one.repository.NameWithOwner
		}
	} else {
		var owner stream.Actor
		_, one.err = answer.Decode(&owner)
		if one.err == nil {
			found.ID, found.Name, found.Kind = owner.ID, owner.Login, owner.Kind
		}
	}
	one.target = &found
	return nil
}

// storedTarget finds a target by id, or else by name among those that have no other id.
func (p *plan) storedTarget(id string, name Name) *target {
	for _, matches := range []func(*target) bool{
		func(t *target) bool { return id != "" && t.ID == id },
		func(t *target) bool { return name.is(t.Name) && (id == "" || t.ID == "") },
	} {
		if at := slices.IndexFunc(p.storedTargets, matches); at >= 0 {
			return p.storedTargets[at]
		}
	}
	return nil
}

// adoptTargets merges the resolved targets into the stored ones, and returns those to sync.
// A name that GitHub never knew is not kept, or one typo would fail every later sync.
func (p *plan) adoptTargets(resolved []*resolution) (adopted []*resolution) {
	for _, one := range resolved {
		kept := p.storedTarget(one.ID, Name(one.Name))
		if kept == nil && stream.IsNotFound(one.err) {
			p.result.Unknown = append(p.result.Unknown, Name(one.Name))
			continue
		}
		if kept == nil {
			kept = one.target
			p.storedTargets = append(p.storedTargets, kept)
		}
		if one.err == nil {
			p.env.Gaps.Set(everyStreamOf(strings.ToLower(kept.Name)))
			kept.ID, kept.Name, kept.Kind = one.ID, one.Name, one.Kind
		}
		if p.request.Project.With != nil && p.request.With == nil {
			kept.With = AddedStreams(p.request.Project.With)
		}
		kept.Options = p.request.over(kept.Options)
		if !slices.ContainsFunc(adopted, func(other *resolution) bool { return other.target == kept }) {
			one.target, adopted = kept, append(adopted, one)
			p.result.Targets = append(p.result.Targets, kept.Name)
		}
	}
	return adopted
}
