package shipping

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hubtally/hubtally/internal/config"
)

func minute(n int) time.Time { return time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC) }

// randomFacts has branches, merges, repeats and rollbacks. Commit n is made at minute 2n, and its pull request may be merged later.
func randomFacts(random *rand.Rand) (facts Facts) {
	recent := func(before int) string { return fmt.Sprint("c", max(0, before-1-int(random.ExpFloat64()*2))) }
	for n := range 40 {
		commit := Commit{OID: fmt.Sprint("c", n), Parents: []string{}, CommittedAt: minute(2 * n)}
		for range min(n, 1+random.IntN(2)) {
			commit.Parents = append(commit.Parents, recent(n))
		}
		facts.Commits = append(facts.Commits, commit)
		if random.IntN(3) > 0 {
			facts.Pulls = append(facts.Pulls, Pull{ID: fmt.Sprint("p", n), Commit: commit.OID, MergedAt: commit.CommittedAt})
		}
		if random.IntN(2) == 0 {
			facts.Attempts = append(facts.Attempts, Attempt{ID: fmt.Sprint("d", n), Commit: recent(n + 1), DeployedAt: minute(2*n + 1)})
		}
	}
	return facts
}

func ancestors(facts Facts, oid string, found map[string]bool) map[string]bool {
	if !found[oid] {
		found[oid] = true
		for _, parent := range facts.Commits[slices.IndexFunc(facts.Commits, func(c Commit) bool { return c.OID == oid })].Parents {
			ancestors(facts, parent, found)
		}
	}
	return found
}

// bruteForce lists each deployment's whole ancestry. The facts must be complete, and the attempts in order.
func bruteForce(facts Facts) (want Result) {
	out, previous := map[string]bool{}, map[string]bool{}
	for i, a := range slices.CompactFunc(slices.Clone(facts.Attempts), func(a, b Attempt) bool { return a.Commit == b.Commit }) {
		contained := ancestors(facts, a.Commit, map[string]bool{})
		want.Rollouts = append(want.Rollouts, Rollout{ID: a.ID, Position: i + 1, Commit: a.Commit, DeployedAt: a.DeployedAt, IsRollback: previous[a.Commit], IsTraced: true})
		if i == 0 {
			a.ID = ""
		}
		for _, pull := range facts.Pulls {
			if contained[pull.Commit] && !out[pull.Commit] {
				want.Shipments = append(want.Shipments, Shipment{PullID: pull.ID, RolloutID: a.ID, IsTraced: true})
			}
		}
		maps.Copy(out, contained)
		previous = contained
	}
	return want
}

var inAnyOrder = cmpopts.SortSlices(func(a, b Shipment) bool { return a.PullID < b.PullID })

func TestSweepAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(200) {
		facts := randomFacts(rand.New(rand.NewPCG(seed, 1)))
		want := bruteForce(facts)
		slices.Reverse(facts.Attempts)
		slices.Reverse(facts.Commits)
		if diff := cmp.Diff(want, Sweep(facts), inAnyOrder); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

// withHoles drops the oldest commits, as --since does, and some others or their parents.
func withHoles(facts Facts, random *rand.Rand) Facts {
	kept := facts.Commits[random.IntN(15):]
	facts.Commits = nil
	for _, commit := range kept {
		switch random.IntN(30) {
		case 0:
			continue
		case 1:
			commit.Parents = nil
		}
		facts.Commits = append(facts.Commits, commit)
	}
	return facts
}

func TestMissingCommitsCreditNothingWrongly(t *testing.T) {
	credited, all := 0, 0
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 2))
		facts := randomFacts(random)
		want, got := bruteForce(facts), Sweep(withHoles(facts, random))
		for _, shipment := range got.Shipments {
			if shipment.IsTraced && !slices.Contains(want.Shipments, shipment) || !shipment.IsTraced && shipment.RolloutID != "" {
				t.Fatalf("seed %d: %+v is wrong", seed, shipment)
			}
		}
		for _, shipment := range want.Shipments {
			all++
			isUntraced := func(r Rollout) bool { return r.ID == shipment.RolloutID && !r.IsTraced }
			switch {
			case slices.Contains(got.Shipments, shipment):
				credited++
			case !slices.Contains(got.Shipments, Shipment{PullID: shipment.PullID}):
				t.Fatalf("seed %d: %s is out, and passes for unshipped", seed, shipment.PullID)
			case shipment.RolloutID != "" && !slices.ContainsFunc(got.Rollouts, isUntraced):
				t.Fatalf("seed %d: %s lacks %s in silence", seed, shipment.RolloutID, shipment.PullID)
			}
		}
		for i, rollout := range got.Rollouts {
			if (rollout.IsTraced || rollout.IsRollback) && rollout.IsRollback != want.Rollouts[i].IsRollback {
				t.Fatalf("seed %d: %+v is wrong about being a rollback", seed, rollout)
			}
		}
	}
	if credited < all/2 {
		t.Errorf("only %d of %d pull requests were traced", credited, all)
	}
}

func TestHistoryCutBySinceIsTracedAfterTheCut(t *testing.T) {
	got := Sweep(Facts{
		Commits: []Commit{{"", "b", []string{"a"}, minute(1)}, {"", "c", []string{"b"}, minute(2)}},
		Pulls:   []Pull{{"", "old", "a", minute(0)}, {"", "new", "c", minute(2)}, {"", "labelled", "", minute(9)}},
		// The new one is merged before the first deployment, which lacks it.
		Attempts: []Attempt{{ID: "1", Commit: "b", DeployedAt: minute(3)}, {ID: "2", Commit: "c", DeployedAt: minute(4)}},
	})
	want := []Shipment{{"", "old", "", true}, {"", "new", "2", true}, {"", "labelled", "", false}}
	if diff := cmp.Diff(want, got.Shipments); diff != "" || !got.Rollouts[0].IsTraced || !got.Rollouts[1].IsTraced {
		t.Errorf("%s%+v", diff, got.Rollouts)
	}
}

func TestMergesOfOneSecondEachShipTheirOwn(t *testing.T) {
	facts := Facts{Commits: []Commit{{"", "z", []string{}, minute(1)}, {"", "y", []string{"z"}, minute(1)}, {"", "x", []string{"y"}, minute(1)}}}
	for _, c := range facts.Commits {
		facts.Pulls = append(facts.Pulls, Pull{"", c.OID, c.OID, minute(1)})
		facts.Attempts = append(facts.Attempts, Attempt{Kind: config.FromMerges, ID: c.OID, Commit: c.OID, DeployedAt: minute(1)})
	}
	if diff := cmp.Diff([]Shipment{{"", "z", "", true}, {"", "y", "y", true}, {"", "x", "x", true}}, Sweep(facts).Shipments); diff != "" {
		t.Error(diff)
	}
}
