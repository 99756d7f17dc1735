package mirror

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

func TestTeamsThatCannotBeReadKeepTheirStoredValues(t *testing.T) {
	for name, c := range map[string]struct {
		faults  fakehub.Faults
		warning string
		healing Request
	}{
		"missing scope":  {fakehub.Faults{Scopes: []string{"repo", "read:project"}}, "gh auth refresh -s read:org", Request{}},
		"withheld field": {fakehub.Faults{TeamsForbidden: true, MembersForbidden: true}, "grant the token", Request{Refetch: true}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			pull := s.OpenPull(s.app, s.otter, "Asks a team")
			s.RequestTeamReview(pull, s.otter, s.core)
			g := newRig(t, s.World)
			g.sync(of("acme"))

			g.hub.SetFaults(c.faults)
			g.edit(func() { s.RequestReview(pull, s.otter, s.heron) })
			done := g.sync(Request{})
			want(t, "unread", done.Unread())
			wantWarning(t, done, c.warning)
			g.wantMirror(gap("acme", "people", false), gap("acme/app#1", "pulls", false))

			g.edit(func() { s.RequestTeamReview(s.mergedPull(s.app), s.otter, s.core) })
			g.sync(Request{})
			g.hub.SetFaults(fakehub.Faults{})
			g.syncWhole(c.healing)
		})
	}
}

func TestOldServerLosesOnlyWhatItLacks(t *testing.T) {
	s := newScene()
	issue := s.closedIssue(s.app)
	s.SetType(issue, s.otter, "Bug")
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))

	g.hub.SetFaults(fakehub.Faults{OldEnterprise: true})
	var unseen *world.Item
	g.edit(func() { s.Comment(issue, s.otter, "Later") })
	done := g.sync(Request{})
	want(t, "unread", done.Unread())
	wantWarning(t, done, "issue types")
	g.wantMirror(oldServerGaps)
	g.wantRows("SELECT quota_limit IS NULL FROM runs", "false", "true")

	g.edit(func() {
		unseen = s.closedIssue(s.app)
		s.SetType(unseen, s.otter, "Task")
	})
	g.sync(Request{})
	g.hub.SetFaults(fakehub.Faults{})
	wantTally(t, g.syncWhole(Request{}), Tally{Changed: 2})
}

func oldServerGaps(ts tables) {
	for subject, stream := range map[string]string{
		"issue types": "issues", "issues' closing references": "links", "sub-issues": "links", "issue dependencies": "links", "duplicates": "links",
		"board events": "boards", "archived cards": "boards",
	} {
		gap(subject, stream, false)(ts)
	}
}

func TestItemThatAlwaysFailsIsPendingUntilItHeals(t *testing.T) {
	s := newScene()
	stored := s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))

	var slow, doomed *world.Item
	g.edit(func() {
		s.Retitle(stored, s.otter, "Retitled")
		slow, doomed = s.closedIssue(s.app), s.closedIssue(s.app)
		for range 5 {
			s.closedIssue(s.app)
		}
	})
	g.hub.SetFaults(fakehub.Faults{BrokenIDs: []string{stored.ID, doomed.ID}, TimeoutIDs: []string{slow.ID}})
	for range 2 {
		want(t, "unread", gapNames(g.sync(Request{}).Unread()), "acme/app#1 pulls", "acme/app#2 issues", "acme/app#3 issues")
	}
	g.wantRows("SELECT number FROM pending_items", "1", "2", "3")
	g.wantRows("SELECT title, (SELECT count(*) FROM issues), (SELECT count(*) FROM comments) FROM pull_requests", "Merged 5 6")

	g.hub.SetFaults(fakehub.Faults{})
	g.edit(func() { s.DeleteIssue(doomed) })
	wantTally(t, g.syncWhole(Request{}), Tally{New: 1, Changed: 1})
	g.wantRows("SELECT outcome FROM runs", "complete", "complete", "incomplete", "incomplete")
}

func TestOneSyncOutlastsPassingFaults(t *testing.T) {
	var scripted []fakehub.Shape
	for _, shape := range fakehub.AllShapes() {
		scripted = append(scripted, shape, "")
	}
	for name, faults := range map[string]fakehub.Faults{
		"every shape":     {Next: scripted},
		"heavy answers":   {MaxRows: 60},
		"short timelines": {TimelineParents: 3},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t, sample.Uniform(160))
			g.hub.SetFaults(faults)
			g.options.Concurrency = 1
			done := g.syncWhole(of("acme"))
			// The two shapes that spoil nested fields pass unnoticed in a request that has none.
			if done.cost.Faults < len(faults.Next)/2-2 {
				t.Errorf("only %d faults were met", done.cost.Faults)
			}
		})
	}
}

func TestNoWaitStopsAtTheQuotaAndKeepsWhatIsDone(t *testing.T) {
	g := newRigWith(t, sample.Uniform(300), fakehub.Options{Limit: 17})
	g.options.NoWait, g.options.Concurrency = true, 2
	done, err := g.try(t.Context(), of("acme").with(Choices{Only: listOf("pulls")}))
	if quota, ok := errors.AsType[*github.QuotaError](err); !ok || !quota.Reset.After(g.hub.Now()) {
		t.Fatalf("got %v, want a quota error with its reset", err)
	}
	if done.New == 0 || done.New == 300 {
		t.Fatalf("stored %d of 300", done.New)
	}
	g.wantRows("SELECT count(*), max(number), (SELECT outcome FROM runs), (SELECT count(*) FROM coverage) FROM pull_requests",
		fmt.Sprint(done.New, " 300 incomplete 0"))

	g.hub.Advance(day)
	wantTally(t, g.syncWhole(Request{}, empty("commits"), noPeople), Tally{New: 300 - done.New})
}

func TestInterruptedSyncStoresOnlyWholeItems(t *testing.T) {
	w := sample.Uniform(150)
	g := newRig(t, w)
	g.options.Concurrency = 1
	g.interrupt(of("acme").with(Choices{Only: listOf("pulls")}), func(r fakehub.Request) bool { return r.Number == 9 })
	stored := g.stored()
	kept := stored.cells()
	var missing []string
	for _, pull := range w.Repositories[0].Pulls {
		if !kept[pull.ID] {
			missing = append(missing, pull.ID)
		}
	}
	if len(missing) == 0 || len(missing) == 150 {
		t.Fatalf("%d of 150 are missing", len(missing))
	}
	g.wantMirror(without(missing...), empty("commits"), noPeople)
	g.wantRows("SELECT outcome FROM runs", "interrupted")
	wantTally(t, g.syncWhole(Request{}, empty("commits"), noPeople), Tally{New: len(missing)})
}
