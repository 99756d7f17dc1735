package mirror

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func (g *rig) findings(request Request) (lines []string) {
	g.t.Helper()
	request.Verify = true
	for _, f := range g.sync(request).Findings {
		lines = append(lines, fmt.Sprint(f.Subject, " ", f.Problem, " ", f.What))
	}
	slices.Sort(lines)
	return lines
}

func TestVerifyNamesDifferencesAndOnlyRepairMendsThem(t *testing.T) {
	s := newScene()
	stale, extra := s.closedIssue(s.app), s.closedIssue(s.app)
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	want(t, "findings", g.findings(Request{}))

	g.edit(func() {
		s.DeleteComment(stale.Comments[0])
		s.DeleteIssue(extra)
		s.OpenPull(s.app, s.otter, "New")
	})
	differences := []string{"acme/app#1 stale issues", "acme/app#2 extra issues", "acme/app#4 missing pulls"}
	unchanged := g.wantUntouched()
	want(t, "findings", g.findings(Request{}), differences...)
	unchanged()

	want(t, "repaired", g.findings(Request{Repair: true}), differences...)
	g.wantMirror()
	g.wantRows("SELECT new, changed, deleted FROM runs WHERE id = 2", "1 1 1")
	want(t, "findings", g.findings(Request{}))
}

func TestRowsDeletedByHandAreFoundAndRestored(t *testing.T) {
	s := newScene()
	issue, pull := s.closedIssue(s.app), s.OpenPull(s.app, s.otter, "Fix")
	s.Label(issue, s.otter, "bug")
	s.Assign(issue, s.otter, s.heron)
	s.Review(pull, s.heron, world.Commented, "Hm", "Here")
	s.RequestTeamReview(pull, s.otter, s.core)
	s.link(pull, world.Closes, issue)
	s.cardIn(s.AddBoard(s.acme, "Plan"), issue, "Done")
	s.Commit(s.app, s.otter, "Direct")
	s.Release(s.app, s.otter, "v1")
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	// The tables of one round are each found by a different comparison.
	for _, round := range []string{
		"issues review_comments labels releases commits org_members board_options card_values",
		"links board_fields cards teams team_members", "comments reviews actors", "item_labels pull_request_commits boards",
		"item_assignees review_requests repositories", "events pull_requests",
	} {
		err := g.warehouse.Write(t.Context(), func(lease *warehouse.Lease) error {
			_, err := lease.Exec(t.Context(), "DELETE FROM "+strings.ReplaceAll(round, " ", "; DELETE FROM "))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		if len(g.findings(Request{Repair: true})) == 0 {
			t.Errorf("the loss of %s was not found", round)
		}
		g.wantMirror()
	}
	g.wantRows("SELECT change FROM card_changes", "added", "field")
	want(t, "findings", g.findings(Request{}))
}
