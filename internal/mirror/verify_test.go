package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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

func TestVerifyFindsDoubledRowsInEveryTable(t *testing.T) {
	g := newRig(t, conformanceWorld())
	g.sync(only(Streams()...))
	want(t, "findings", g.findings(Request{}))
	counts, before := g.factCounts(), g.stored()
	var doublings []string
	for _, table := range factTables() {
		doublings = append(doublings, fmt.Sprintf("INSERT INTO %s FROM %[1]s LIMIT 1", table.Name))
	}
	g.exec(append(doublings, "INSERT INTO comments SELECT * REPLACE ('Other' AS body) FROM comments ORDER BY id DESC LIMIT 1")...)
	found := strings.Join(g.findings(Request{}), "\n")
	for _, table := range factTables() {
		if !strings.Contains(found, " extra "+table.Name+" (doubled)") {
			t.Errorf("no finding names %s:\n%s", table.Name, found)
		}
	}
	g.findings(Request{Repair: true})
	g.wantTables(before, g.stored())
	if after := g.factCounts(); !maps.Equal(counts, after) {
		t.Errorf("the repair changed the row counts from %v to %v", counts, after)
	}
	want(t, "findings", g.findings(Request{}))
}

func TestVerifyFindsDamagedDigests(t *testing.T) {
	s := newScene()
	s.closedIssue(s.app)
	for range 3 {
		s.mergedPull(s.app)
	}
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.exec("DELETE FROM issue_digests", "UPDATE pull_request_digests SET additions = -1 WHERE number = 2",
		"INSERT INTO act_digests FROM act_digests WHERE number = 3",
		"INSERT INTO act_digests SELECT * REPLACE ('gone' AS item_id, 9 AS number) FROM act_digests LIMIT 1")
	damaged := []string{"acme/app#1 stale digests", "acme/app#2 stale digests", "acme/app#3 stale digests", "acme/app#9 stale digests"}
	want(t, "findings", g.findings(Request{}), damaged...)
	want(t, "repaired", g.findings(Request{Repair: true}), damaged...)
	want(t, "findings", g.findings(Request{}))
}
