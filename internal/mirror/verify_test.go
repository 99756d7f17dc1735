package mirror

import (
	"fmt"
	"slices"
	"testing"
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
