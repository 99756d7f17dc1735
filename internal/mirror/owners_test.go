package mirror

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestEveryKindOfAuthorKeepsItsRows(t *testing.T) {
	s := newScene()
	leaver, old := s.AddUser("leaver"), s.AddRepository(s.acme, "old")
	s.AddMember(s.acme, leaver)
	for _, author := range []*world.Actor{s.AddActor(world.Bot, "robot"), s.AddActor(world.Mannequin, "imported"), nil, leaver} {
		pull := s.OpenPull(s.app, author, "Change")
		pull.DatabaseID += 1 << 40
		s.Assign(pull, author, author)
		s.Comment(pull, author, "Comment")
		s.Review(pull, author, world.Commented, "Review", "Inline")
		s.Merge(pull, author)
		s.Close(s.OpenIssue(s.app, author, "Issue"), author)
		s.Release(s.app, author, "v"+pull.HeadRef)
	}
	s.OpenIssue(old, leaver, "In a repository that goes too")
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.edit(func() {
		s.DeleteRepository(old)
		s.DeleteUser(leaver)
	})
	g.syncWhole(Request{})
	g.wantRows("FROM pending_items")
}

func TestDeletedRepositoryKeepsItsRows(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme", "acme/app"))
	before := g.stored()

	g.edit(func() { s.DeleteRepository(s.app) })
	done := g.sync(Request{})
	wantWarning(t, done, "acme/app was deleted")
	want(t, "gaps", done.Gaps)
	after := g.stored()
	if after["repositories"][0]["gone_at"] == nil {
		t.Error("gone_at is not set")
	}
	delete(after["repositories"][0], "gone_at")
	g.wantTables(before, after)
	want(t, "later warnings", g.syncWhole(Request{}).shown.Warnings)

	g.edit(func() { s.Repositories = append(s.Repositories, s.app) })
	g.syncWhole(Request{})
}

func TestTheGapsOfADeletedRepositoryStayAndPromiseNoRemedy(t *testing.T) {
	s := newScene()
	pull := s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{BrokenTimelines: []string{pull.ID}})
	g.sync(of("acme"))
	g.edit(func() { s.DeleteRepository(s.app) })
	g.sync(Request{})
	g.wantRows("SELECT subject FROM gaps WHERE remedy LIKE 'none: the repository was deleted%'", "acme/app#1")
}

func TestRepositoryTargetsThatLoseAccessKeepTheirRows(t *testing.T) {
	s := newScene()
	for _, r := range []*world.Repository{s.app, s.AddRepository(s.acme, "web")} {
		r.Private = true
		s.OpenIssue(r, s.otter, "Secret")
	}
	g := newRig(t, s.World)
	g.sync(of("acme/app", "acme/web"))

	both := []string{"acme/app", "acme/web"}
	for _, faults := range []fakehub.Faults{{Forbidden: both}, {Hidden: both}} {
		g.hub.SetFaults(faults)
		want(t, "unread", gapNames(g.sync(Request{}).Unread()), "acme/app all", "acme/web all")
		g.wantMirror(noPeople, gap("acme/app", "all", true), gap("acme/web", "all", true))
	}
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{}, noPeople)
}

func TestAccessLostDuringASyncDeletesNothing(t *testing.T) {
	s := newScene()
	s.OpenIssue(s.app, s.otter, "Stays")
	g := newRig(t, s.World)
	g.sync(of("acme"))

	g.at(asking("timelineItems"), func() { g.hub.SetFaults(fakehub.Faults{Hidden: []string{s.app.ID}}) })
	want(t, "unread", gapNames(g.sync(Request{Refetch: true}).Unread()), "acme/app issues")
	g.wantMirror(gap("acme/app", "issues", true))
}

func TestRepositoryMovedToAnotherOwnerKeepsItsRows(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() { s.TransferRepository(s.app, s.otter) })
	wantWarning(t, g.syncWhole(Request{}), "acme/app has moved to otter/app")
}

func TestPeopleBelongToAnOrganizationTarget(t *testing.T) {
	s := newScene()
	s.closedIssue(s.AddRepository(s.otter, "dotfiles"))
	s.AddTeam(s.acme, "Child", s.otter).Parent = s.core
	g := newRig(t, s.World)
	g.syncWhole(of("acme/app", "otter"), noPeople)
	g.syncWhole(of("acme"))
	g.wantRows("SELECT name, kind FROM targets", "acme Organization", "acme/app Repository", "otter User")
}

func TestUnknownTargetsAreNotKept(t *testing.T) {
	g := newRig(t, newScene().World).withNoFile()
	if _, err := g.try(t.Context(), Request{}); !errors.Is(err, ErrNoTargets) {
		t.Errorf("a bare first sync gave %v", err)
	}
	if _, err := g.try(t.Context(), of("acne", "acme/ap")); err == nil || !strings.Contains(err.Error(), "does not find acne and 1 more") {
		t.Errorf("two typos gave %v", err)
	}
	if _, err := os.Stat(g.warehouse.Path()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a sync of nothing made a file: %v", err)
	}
	want(t, "unknown", g.sync(of("acne", "acme", "Acme")).Unknown, "acne")
	g.wantRows("SELECT name, outcome FROM targets, runs", "acme incomplete")
}
