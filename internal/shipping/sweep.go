package shipping

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// sweep follows a repository's deployments in order, and visits each commit when it first goes out.
type sweep struct {
	Result
	graph graph
	// hidden bounds what the deployments so far may have contained behind commits whose parents are unknown.
	hidden horizon
}

// horizon is the latest that a hidden commit can have been made, and that its pull request can have been merged.
type horizon struct{ committedAt, mergedAt time.Time }

// covers reports whether a commit may be hidden. If it is not stored, the merge of its pull request dates it.
func (h horizon) covers(commit *node, mergedAt time.Time) bool {
	if commit.committedAt.IsZero() {
		return !mergedAt.After(h.mergedAt)
	}
	return !commit.committedAt.After(h.committedAt)
}

// widen takes in the history that is hidden behind a commit. No ancestor is younger than it, or than its deployment.
func (h *horizon) widen(committedAt, deployedAt time.Time) {
	h.mergedAt = deployedAt
	latest := cmp.Or(committedAt, deployedAt)
	if latest.After(deployedAt) {
		latest = deployedAt
	}
	if latest.After(h.committedAt) {
		h.committedAt = latest
	}
}

// Sweep works out one repository's rollouts. Where commits are missing, it credits a pull request to a deployment
// only if the dates show that no earlier one contained it.
func Sweep(facts Facts) Result {
	s := sweep{graph: newGraph(facts.Commits)}
	for _, pull := range facts.Pulls {
		commit := s.commitOf(pull.Commit, pull.ID)
		commit.pulls = append(commit.pulls, pull)
	}
	var previous *node
	for _, a := range s.successesInOrder(facts.Attempts) {
		commit := s.commitOf(a.Commit, a.ID)
		if commit != previous {
			s.addRollout(a, commit, previous)
		}
		previous = commit
	}
	for _, pull := range facts.Pulls {
		commit := s.commitOf(pull.Commit, pull.ID)
		if len(s.Rollouts) > 0 && !commit.isOut && (pull.Commit == "" || s.hidden.covers(commit, pull.MergedAt)) {
			s.Shipments = append(s.Shipments, Shipment{RepositoryID: pull.RepositoryID, PullID: pull.ID})
		}
	}
	for _, a := range facts.Attempts {
		if !a.FailedAt.IsZero() {
			s.Failures = append(s.Failures, Failure{a.RepositoryID, a.ID, a.Name, a.URL, a.AuthorID, a.FailedAt})
		}
	}
	return s.Result
}

// commitOf files an unknown commit under its owner's id, so that it equals no other, and a merge still ships its own pull request.
func (s *sweep) commitOf(oid, ownerID string) *node { return s.graph.node(cmp.Or(oid, ownerID)) }

// successesInOrder puts an ancestor first among those of one second, as when a merge queue lands several.
func (s *sweep) successesInOrder(attempts []Attempt) []Attempt {
	successes := slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return a.DeployedAt.IsZero() })
	for _, a := range successes {
		s.commitOf(a.Commit, a.ID).measure()
	}
	slices.SortFunc(successes, func(a, b Attempt) int {
		if order := a.DeployedAt.Compare(b.DeployedAt); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(s.commitOf(a.Commit, a.ID).depth, s.commitOf(b.Commit, b.ID).depth), cmp.Compare(a.ID, b.ID))
	})
	return successes
}

func (s *sweep) addRollout(a Attempt, commit, previous *node) {
	rollout := Rollout{
		RepositoryID: a.RepositoryID, ID: a.ID, Position: len(s.Rollouts) + 1, Name: a.Name, URL: a.URL, Commit: a.Commit,
		AuthorID: a.AuthorID, DeployedAt: a.DeployedAt, IsAssumed: a.IsAssumed,
	}
	// A branch only moves forward, whichever of two close merges GitHub dates first.
	rollout.IsRollback = a.Kind != config.FromMerges && commit.isOut && previous.descendsFrom(commit, rollout.Position)
	mayBeRollback := s.hidden.covers(commit, time.Time{})
	isWhole := s.ship(rollout, commit)
	if previous == nil {
		rollout.IsTraced = commit.hasParents // it ships nothing, whatever lies behind it
	} else {
		rollout.IsTraced = rollout.IsRollback || isWhole && !mayBeRollback
	}
	s.Rollouts = append(s.Rollouts, rollout)
}

// ship puts a commit and its ancestors out. It is false if the rollout may have shipped more than it is credited with.
func (s *sweep) ship(rollout Rollout, tip *node) (isWhole bool) {
	isWhole, hiddenBefore := true, s.hidden
	var stack []*node
	// A commit that is not stored is dated by its child.
	reach := func(commit, child *node) {
		if commit.isOut {
			return
		}
		commit.isOut, stack = true, append(stack, commit)
		if !commit.hasParents {
			isWhole = false
			s.hidden.widen(cmp.Or(commit.committedAt, child.committedAt), rollout.DeployedAt)
		}
	}
	for reach(tip, tip); len(stack) > 0; {
		commit := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, pull := range commit.pulls {
			shipment := Shipment{RepositoryID: pull.RepositoryID, PullID: pull.ID, IsTraced: !hiddenBefore.covers(commit, pull.MergedAt)}
			if shipment.IsTraced && rollout.Position > 1 {
				shipment.RolloutID = rollout.ID
			}
			isWhole = isWhole && shipment.IsTraced
			s.Shipments = append(s.Shipments, shipment)
		}
		for _, parent := range commit.parents {
			reach(parent, commit)
		}
	}
	return isWhole
}
