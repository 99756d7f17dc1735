package mirror

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// questions opens discussions an hour apart, each with a comment and a reply.
func (s *scene) questions(count int) (all []*world.Discussion) {
	for range count {
		d := s.OpenDiscussion(s.app, s.otter, world.Questions, "How?")
		s.ReplyInDiscussion(s.CommentOnDiscussion(d, s.heron, "Like so"), s.otter, "Thanks")
		s.Advance(time.Hour)
		all = append(all, d)
	}
	return all
}

func TestDiscussionsAreDrainedWithinTheBudget(t *testing.T) {
	s := newScene()
	long := s.questions(150)[0]
	for i := range 160 {
		s.LabelDiscussion(long, fmt.Sprint("label ", i))
		s.CommentOnDiscussion(long, s.heron, "More")
	}
	for range 130 {
		s.MarkAnswer(s.ReplyInDiscussion(long.Comments[155], s.otter, "Deep"))
	}
	g := newRig(t, s.World)
	dry := g.sync(Request{Targets: []Name{"acme"}, DryRun: true})
	foretold, _ := dry.Estimate.Of("discussions")
	want(t, "discussions foretold", []int{foretold}, 150)
	first := g.syncWhole(of("acme"))
	wantTally(t, first, Tally{New: 150})
	if first.cost.Points > first.cost.Requests || first.cost.Requests > 20 {
		t.Errorf("the first sync cost %+v, want at most 20 requests of one point", first.cost)
	}
	idle := g.sync(Request{}).cost.Requests
	want(t, "requests of an idle sync without them", []int{g.sync(Request{}.with(Choices{Skip: listOf("discussions")})).cost.Requests}, idle)
}

func TestDiscussionsChangeAndGo(t *testing.T) {
	s := newScene()
	all := s.questions(40)
	s.LabelDiscussion(all[3], "help")
	issue := s.OpenIssue(s.app, s.otter, "Really a question")
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.edit(func() { s.ReplyInDiscussion(all[39].Comments[0], s.heron, "Moves no updatedAt") })
	wantTally(t, g.syncWhole(Request{}), Tally{Changed: 1})

	g.edit(func() {
		s.MarkAnswer(all[0].Comments[0].Replies[0])
		s.CloseDiscussion(all[1], "OUTDATED")
		all[3].Labels[0].Name = "help wanted"
		s.DeleteDiscussion(all[2])
		s.questions(1) // keeps the count still
	})
	wantTally(t, g.syncWhole(Request{}), Tally{New: 1, Changed: 2, Deleted: 1})

	g.edit(func() {
		s.DeleteIssue(issue)
		converted := s.OpenDiscussion(s.app, s.otter, "Ideas", issue.Title)
		converted.CreatedAt, converted.UpdatedAt = newYear, newYear
	})
	wantTally(t, g.syncWhole(Request{}), Tally{New: 1, Deleted: 1})

	g.edit(func() { s.EditDiscussionComment(all[10].Comments[0].Replies[0], "Edited") })
	want(t, "findings", g.findings(Request{}), "acme/app#11 stale discussions")
	wantTally(t, g.syncWhole(Request{Full: true}), Tally{Changed: 1})
}

func TestDiscussionsSinceADate(t *testing.T) {
	s := newScene()
	old := s.questions(3)
	s.CloseDiscussion(old[0], "RESOLVED")
	s.CloseDiscussion(old[1], "RESOLVED")
	s.Advance(100 * day)
	recent := s.questions(2)
	g := newRig(t, s.World)
	g.sync(of("acme").with(Choices{Since: new("2026-03-01")}))
	g.wantRows("SELECT number FROM discussions", "3", "4", "5")

	g.edit(func() {
		s.ReopenDiscussion(old[0])
		s.DeleteDiscussion(recent[0])
	})
	g.sync(Request{})
	g.wantRows("SELECT number FROM discussions", "1", "3", "5")
	g.syncWhole(Request{}.with(Choices{Since: new("2025-01-01")}))
}

func TestDiscussionsWithNullRowsLoseNothing(t *testing.T) {
	s := newScene()
	all := s.questions(8)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	for _, id := range []string{all[0].ID, all[0].Comments[0].ID, all[0].Comments[0].Replies[0].ID} {
		g.hub.SetFaults(fakehub.Faults{NullIDs: []string{id}})
		g.sync(Request{Full: true})
		g.sync(Request{})
		g.wantMirror(gap("acme/app", "discussions", false))
		g.hub.SetFaults(fakehub.Faults{})
		g.syncWhole(Request{})
	}
}

func TestDiscussionsRefusedOrSwitchedOff(t *testing.T) {
	s := newScene()
	s.app.Private = true
	s.mergedPull(s.app)
	s.questions(2)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{DiscussionsForbidden: true})
	refused := g.sync(of("acme"))
	if len(refused.Gaps) != 1 || !strings.Contains(refused.Gaps[0].Remedy, "Discussions permission") {
		t.Errorf("the gaps are %+v, want one that names the permission", refused.Gaps)
	}
	g.wantMirror(empty("discussions", "discussion_comments"), gap("acme/app", "discussions", false))
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})

	g.edit(func() { s.app.Discussions, s.app.Categories = nil, nil })
	wantWarning(t, g.sync(Request{}), "switched off")
	g.wantRows("SELECT count(*) FROM discussions", "2")
}
