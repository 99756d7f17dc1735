package mirror

import (
	"fmt"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestLateChangesLandAndAreTallied(t *testing.T) {
	s := newScene()
	reviewed, relabelled, pushed := s.mergedPull(s.app), s.mergedPull(s.app), s.OpenPull(s.app, s.otter, "Open")
	s.Label(relabelled, s.otter, "bug")
	s.Push(pushed)
	reopened, edited := s.closedIssue(s.app), s.Release(s.app, s.otter, "v1")
	dropped := s.Release(s.app, s.otter, "v2")
	s.Release(s.app, s.otter, "v3")
	g := newRig(t, s.World)
	wantTally(t, g.syncWhole(of("ACME")), Tally{New: 4 + 3 + 3}) // items, releases, commits

	g.edit(func() {
		s.Review(reviewed, s.heron, world.ChangesRequested, "Too late", "Here")
		s.Unlabel(relabelled, s.otter, "bug")
		s.Label(relabelled, s.otter, "it's \"odd\"; 100% 日本")
		s.ForcePush(pushed, s.otter)
		s.Reopen(reopened, s.otter)
		s.OpenPull(s.app, s.otter, "Old work", s.NewCommit(s.app, s.otter, "Last year", s.Now.Add(-400*day)))
		edited.Description, edited.UpdatedAt = "Notes", s.Now
		s.DeleteRelease(dropped)
	})
	wantTally(t, g.syncWhole(Request{}), Tally{New: 1, Changed: 5, Deleted: 1})
	wantTally(t, g.syncWhole(Request{}), Tally{})
	g.wantRows("SELECT id, targets, outcome, new, changed, deleted, gaps, requests > 0, points > 0 FROM runs",
		"1 [acme] complete 10 0 0 0 true true", "2 [acme] complete 1 5 1 0 true true", "3 [acme] complete 0 0 0 0 true true")
}

func TestLongListsAreStoredWhole(t *testing.T) {
	s := newScene()
	pull, issue := s.OpenPull(s.app, s.otter, "Busy"), s.OpenIssue(s.app, s.otter, "Busy")
	for i := range 120 {
		user := s.AddUser(fmt.Sprint("user-", i))
		s.JoinTeam(s.core, user)
		s.AddTeam(s.acme, fmt.Sprint("team-", i))
		s.Release(s.app, user, fmt.Sprint("v", i))
		s.RequestReview(pull, s.otter, user)
		s.Push(pull)
		s.AddRepository(s.acme, fmt.Sprint("empty-", i))
		for _, it := range []*world.Item{pull, issue} {
			s.Label(it, s.otter, fmt.Sprint("label-", i))
			s.Assign(it, s.otter, user)
			s.Comment(it, user, "Me too")
		}
	}
	for range 336 {
		s.Review(pull, s.otter, world.Commented, "Again")
	}
	s.Review(pull, s.otter, world.Commented, "Many points", make([]string, 440)...)
	newRig(t, s.World).syncWhole(of("acme"))
}

func TestCommitsPastGitHubsCapAreAGap(t *testing.T) {
	s := newScene()
	pull := s.OpenPull(s.app, s.otter, "Huge")
	for range 2978 {
		s.Push(pull)
	}
	g := newRig(t, s.World)
	want(t, "unread", g.sync(of("acme")).Unread())
	g.wantRows("SELECT reason FROM gaps", "GitHub lists 250 of its 2,979 commits")

	g.edit(func() { s.RenameRepository(s.app, "web") })
	g.sync(Request{})
	g.wantMirror(gap("acme/web#1", "pulls", false))

	g.edit(func() { s.ForcePush(pull, s.otter) })
	g.syncWhole(Request{})
}

func TestDeletedAndTransferredIssuesLeaveTheirPlace(t *testing.T) {
	s := newScene()
	web := s.AddRepository(s.acme, "web")
	deleted, moved, open := s.closedIssue(s.app), s.closedIssue(s.app), s.OpenIssue(s.app, s.otter, "Spam")
	s.Advance(day)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.edit(func() {
		s.DeleteIssue(deleted)
		s.DeleteIssue(open)
		s.TransferIssue(moved, s.otter, web)
		for range 3 {
			s.closedIssue(s.app) // so that the count does not move
		}
	})
	wantTally(t, g.syncWhole(Request{}), Tally{New: 4, Deleted: 3})
}

func TestIssueThatOnlyAnUnfinishedSyncSawIsDeleted(t *testing.T) {
	s := newScene()
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	var brief, slow *world.Item
	g.edit(func() {
		brief, slow = s.closedIssue(s.app), s.OpenIssue(s.app, s.otter, "Long")
		for range 101 {
			s.Comment(slow, s.otter, "More")
		}
	})
	g.options.Concurrency = 1
	g.interrupt(Request{}, func(r fakehub.Request) bool { return asking(slow.ID)(r) && !asking(brief.ID)(r) })
	g.wantRows("SELECT number FROM issues", "1")

	g.edit(func() { s.DeleteIssue(brief) })
	g.syncWhole(Request{})
}

func TestSilentChangesNeedFullOrRefetch(t *testing.T) {
	s := newScene()
	closed, edited := s.closedIssue(s.app), s.mergedPull(s.app)
	pull, issue, typed := s.OpenPull(s.app, s.otter, "Open"), s.OpenIssue(s.app, s.otter, "Open"), s.OpenIssue(s.app, s.otter, "Typed")
	inline := s.Review(pull, s.heron, world.Commented, "", "Inline").Comments[0]
	s.WithoutEvents(func() { s.SetType(typed, s.otter, "Bug") })
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))

	g.edit(func() {
		s.DeleteComment(inline)
		s.React(issue)
		typed.Type = nil // as when the type itself is deleted
	})
	wantTally(t, g.syncWhole(Request{}), Tally{Changed: 3})

	g.edit(func() { s.DeleteComment(closed.Comments[0]) })
	wantTally(t, g.sync(Request{}), Tally{})
	wantTally(t, g.syncWhole(Request{Full: true}), Tally{Changed: 1})

	g.edit(func() { s.EditComment(edited.Comments[0], "Edited") })
	g.sync(Request{Full: true})
	g.wantRows("SELECT body FROM comments", "Thanks")
	g.syncWhole(Request{Refetch: true})
}

func TestImportedItemsWithOldTimesAreFound(t *testing.T) {
	s := newScene()
	s.closedIssue(s.app)
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.edit(func() { s.closedIssue(s.app).UpdatedAt = newYear.Add(-300 * day) })
	g.syncWhole(Request{})
}

func TestChangesDuringASyncLandWithTheNext(t *testing.T) {
	s := newScene()
	doomed, pull := s.closedIssue(s.app), s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.at(asking(doomed.ID), func() {
		g.edit(func() {
			s.DeleteIssue(doomed)
			s.Review(pull, s.heron, world.Approved, "Its first review", "Inline")
			s.RenameRepository(s.app, "interim")
		})
	})
	want(t, "gaps", g.sync(of("acme")).Gaps)
	g.edit(func() { s.RenameRepository(s.app, "app") })
	g.syncWhole(Request{})
}

func TestOldDraftReleaseIsSeenWhenPublished(t *testing.T) {
	s := newScene()
	draft := s.DraftRelease(s.app, s.otter, "v0")
	for i := range 10 { // as many as the probe of a repository sees
		s.Advance(day)
		s.Release(s.app, s.otter, fmt.Sprint("v", i+1))
	}
	g := newRig(t, s.World)
	g.syncWhole(of("acme"))
	g.edit(func() { s.PublishRelease(draft) })
	wantTally(t, g.syncWhole(Request{}), Tally{Changed: 1})
}

func TestReleaseThatCameBetweenProbeAndListIsDeleted(t *testing.T) {
	s := newScene()
	release := s.Release(s.app, s.otter, "v1")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() { s.DeleteRelease(release) })
	g.at(asking("tagName name"), func() { g.edit(func() { release = s.Release(s.app, s.otter, "v2") }) })
	g.syncWhole(Request{})
	g.edit(func() { s.DeleteRelease(release) })
	g.syncWhole(Request{})
}
