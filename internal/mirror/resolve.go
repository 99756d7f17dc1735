package mirror

import (
	"errors"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNoTargets means that a sync was given no target and has none to repeat.
var ErrNoTargets = errors.New("nothing to sync yet: name an organization, a user or a repository, as in `hubtally sync cli/cli`")

var targetScope = scope("targets")

func isNotFound(err error) bool { return errors.Is(err, batch.ErrNotFound) }

// resolution is what GitHub said of one target.
type resolution struct {
	*target
	repository *repositoryNode
	err        error
}

// resolveTargets asks GitHub who the targets are today. Stored ones go by id, so that they
// follow a rename instead of whoever took the name.
func (r *run) resolveTargets() ([]*resolution, error) {
	names := r.request.Targets
	var asked []*resolution
	if len(names) == 0 {
		for _, t := range r.stored.targets {
			asked = append(asked, &resolution{target: t})
		}
		names = slices.DeleteFunc(slices.Clone(r.request.Configured), func(name Name) bool { return r.storedTarget("", name) != nil })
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
		r.queue.Add(one.ask())
	}
	return asked, r.queue.Run(r.ctx)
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
		if _, one.err = answer.Decode(&one.repository); one.err == nil {
			found.ID, found.Name = one.repository.ID, one.repository.NameWithOwner
		}
	} else {
		var owner actorNode
		if _, one.err = answer.Decode(&owner); one.err == nil {
			found.ID, found.Name, found.Kind = owner.ID, owner.Login, owner.Kind
		}
	}
	one.target = &found
	return nil
}

// storedTarget finds a target by id, or else by name among those that have no other id.
func (r *run) storedTarget(id string, name Name) *target {
	for _, matches := range []func(*target) bool{
		func(t *target) bool { return id != "" && t.ID == id },
		func(t *target) bool { return name.is(t.Name) && (id == "" || t.ID == "") },
	} {
		if at := slices.IndexFunc(r.stored.targets, matches); at >= 0 {
			return r.stored.targets[at]
		}
	}
	return nil
}

// adoptTargets merges the resolved targets into the stored ones, and returns those to sync.
// A name that GitHub never knew is not kept, or one typo would fail every later sync.
func (r *run) adoptTargets(resolved []*resolution) (adopted []*resolution) {
	for _, one := range resolved {
		kept := r.storedTarget(one.ID, Name(one.Name))
		if kept == nil && isNotFound(one.err) {
			r.result.Unknown = append(r.result.Unknown, Name(one.Name))
			continue
		}
		if kept == nil {
			kept = one.target
			r.stored.targets = append(r.stored.targets, kept)
		}
		if one.err == nil {
			r.setGaps(streamKey{strings.ToLower(kept.Name), everyStream})
			kept.ID, kept.Name, kept.Kind = one.ID, one.Name, one.Kind
		}
		kept.Options = r.request.over(kept.Options)
		if !slices.ContainsFunc(adopted, func(other *resolution) bool { return other.target == kept }) {
			one.target, adopted = kept, append(adopted, one)
			r.result.Targets = append(r.result.Targets, kept.Name)
		}
	}
	return adopted
}

func saveTargets(c *changes, targets []*target) {
	rows := make([]target, len(targets))
	for i, t := range targets {
		rows[i] = *t
	}
	warehouse.Replace(&c.Batch, targetScope, nil, rows...)
}

// findRepositories fills r.repositories from the targets.
func (r *run) findRepositories(targets []*resolution) error {
	for _, one := range targets {
		switch {
		case one.err != nil:
		case one.repository == nil:
			r.listRepositories(one.target)
		case !r.admit(one.repository, one.target) && r.owns(one.ID):
			r.tracker.Warn(one.Name + " is left out by its own --public, --skip-archived or --exclude")
		}
	}
	if err := r.queue.Run(r.ctx); err != nil {
		return err
	}
	for _, one := range targets {
		// Its owner's sync may have found that it was deleted, which is no failure.
		if one.err == nil || (one.Kind == repositoryKind && one.ID != "" && !r.owns(one.ID)) || !r.stored.repositories[one.ID].GoneAt.IsZero() {
			continue
		}
		key, gap := streamKey{one.ID, everyStream}, gapFor(one.Name, "", one.err)
		if one.ID == "" {
			key.ID = strings.ToLower(one.Name)
		} else if one.Kind == repositoryKind {
			gap.RepositoryID = one.ID
		}
		r.setGaps(key, gap)
	}
	// The busiest first, so that reports are of use early in a long sync.
	slices.SortStableFunc(r.repositories, func(a, b *repository) int { return b.PushedAt.Compare(a.PushedAt) })
	return nil
}
