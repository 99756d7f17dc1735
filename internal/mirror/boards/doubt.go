package boards

import (
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// A token that may not read Projects gets an empty list of boards, and no error. So an empty list
// is a gap when there is reason to doubt it: the token's kind, or timelines with refused rows.

var permission = stream.PermissionFor(Name)

// refusalKey names the doubt that timelines gave. It has a key of its own, as a later sync does not read them again.
func refusalKey(targetID string) stream.Key {
	return stream.Key{ID: targetID + " unseen", Stream: Name}
}

func doubtGap(t stream.Target, reason, remedy string) stream.Gap {
	return stream.Gap{Subject: t.Name, Reason: "GitHub lists no boards, " + reason, Remedy: remedy, Permission: permission}
}

func refusalGap(t stream.Target) stream.Gap {
	return doubtGap(t, "and refuses rows of timelines, as it does for a token without the Projects permission",
		"grant the token the organization's Projects permission; if there are no boards, sync with --refetch or --skip boards")
}

func askAboutOwner(env *stream.Env, t stream.Target) (ask batch.Ask, isNeeded bool) {
	return stream.Ask(t.ID, "OwnerHasBoards", boardWork), t.IsRepository && env.Token.HasPermissions()
}

// lookAtOwner asks whether a repository's owner shows any board, which clears the token of doubt.
// It shares the request of the repository's own list.
func (r *reader) lookAtOwner(t stream.Target) {
	ask, isNeeded := askAboutOwner(r.env, t)
	if !isNeeded {
		return
	}
	type repository struct {
		Owner struct{ ProjectsV2 batch.Page[stream.Reference] }
	}
	stream.LookUp(r.env.Queue, ask, func(found *repository, err error) {
		r.seesOwners[t.ID] = err == nil && len(found.Owner.ProjectsV2.Nodes) > 0
	})
}

// settleEmptyLists believes each empty list, or makes it a gap. Under doubt no stored board is taken for gone.
func (r *reader) settleEmptyLists() error {
	for _, t := range r.listedEmpty {
		switch {
		case r.seesOwners[t.ID]:
			r.takeList(t, nil, stream.Holes{})
		case r.env.Token.HasPermissions():
			r.env.Gaps.Set(refusalKey(t.ID))
			r.env.Gaps.SetAndWarn(listKey(t), Name, doubtGap(t, "which it also does when such a token lacks the Projects permission",
				"grant the token the organization's Projects permission; if there are no boards, sync with --skip boards"))
		case r.env.Gaps.Has(refusalKey(t.ID)) && !r.env.Refetch:
			r.env.Gaps.SetAndWarn(refusalKey(t.ID), Name, refusalGap(t))
		default:
			r.takeList(t, nil, stream.Holes{})
			for _, repo := range r.env.Repositories {
				if repo.ID == t.ID || repo.OwnerID == t.ID {
					repo.WithoutBoards = append(repo.WithoutBoards, t)
				}
			}
		}
	}
	return r.env.Queue.Run(r.env.Ctx)
}

// DoubtEmptyLists makes gaps of the empty lists that were believed, where timelines have since had board events refused.
func DoubtEmptyLists(env *stream.Env) {
	refused := map[string]bool{}
	for _, gap := range env.Gaps.Met() {
		if gap.Permission == permission {
			refused[gap.RepositoryID] = true
		}
	}
	for _, repo := range env.Repositories {
		if refused[repo.ID] {
			doubtListsOf(env, repo)
		}
	}
}

func doubtListsOf(env *stream.Env, repo *stream.Repository) {
	for _, t := range slices.Clone(repo.WithoutBoards) {
		env.Gaps.SetAndWarn(refusalKey(t.ID), Name, refusalGap(t))
		for _, other := range env.Repositories {
			if slices.Contains(other.WithoutBoards, t) {
				other.ReadAhead[Name], other.WithoutBoards = false, nil
			}
		}
	}
}
