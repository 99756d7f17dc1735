package shipping

import "time"

// Difference is what one release has and another lacks.
type Difference struct {
	// PullIDs are the pull requests that are known to be in it.
	PullIDs []string
	// IsWhole is false if missing commits may hide more of them.
	IsWhole bool
	// IsBackward is true if the later release is an ancestor of the earlier.
	IsBackward bool
}

// Between follows ancestry as `git log from..to` does, whichever of the two was published first.
func Between(from, to Attempt, pulls []Pull, commits []Commit) Difference {
	if !to.DeployedAt.After(from.DeployedAt) {
		to.DeployedAt = from.DeployedAt.Add(time.Second)
	}
	swept := Sweep(Facts{Attempts: []Attempt{from, to}, Pulls: pulls, Commits: commits})
	if len(swept.Rollouts) < 2 { // both name one commit
		return Difference{IsWhole: true}
	}
	difference := Difference{IsWhole: swept.Rollouts[1].IsTraced, IsBackward: swept.Rollouts[1].IsRollback}
	for _, shipment := range swept.Shipments {
		if shipment.RolloutID == to.ID {
			difference.PullIDs = append(difference.PullIDs, shipment.PullID)
		}
	}
	return difference
}

// Ancestors gives the hashes of the commits that are known to lie behind one.
func Ancestors(oid string, commits []Commit) map[string]bool {
	g := newGraph(commits)
	g.node(oid).measure()
	behind := map[string]bool{}
	for other, n := range g {
		if n.isEntered && other != oid {
			behind[other] = true
		}
	}
	return behind
}
