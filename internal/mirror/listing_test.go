package mirror

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// closedIssues adds closed issues an hour apart.
func (s *scene) closedIssues(count int) (issues []*world.Item) {
	for range count {
		s.Advance(time.Hour)
		issues = append(issues, s.closedIssue(s.app))
	}
	return issues
}

func issuesSince(since string) Request {
	return of("acme").with(Choices{Only: listOf("issues"), Since: &since})
}

func TestReleasesPastTheCapStay(t *testing.T) {
	s := newScene()
	publish := func(count int) {
		for range count {
			s.Advance(time.Minute)
			s.Release(s.app, s.otter, fmt.Sprint("v", s.NextSerial()))
		}
	}
	publish(990)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{CapReleases: true})
	g.sync(only("releases"))
	g.edit(func() {
		publish(211)
		s.DeleteRelease(s.app.Releases[500])
	})
	wantTally(t, g.sync(Request{}), Tally{New: 211, Deleted: 1})
	want(t, "findings", g.findings(Request{Repair: true}))
	const state = "SELECT count(*), (SELECT count(*) FROM gaps WHERE missing_from = ['releases'] AND NOT is_retryable) FROM releases"
	g.wantRows(state, "1200 0")

	late := g.beside()
	late.sync(only("releases"))
	late.edit(func() { publish(1) })
	late.sync(Request{})
	late.wantRows(state, "1001 1")
	// A mark that does not note the cap may stand for releases that were deleted past it.
	late.exec("DELETE FROM gaps", "UPDATE sync_marks SET is_at_cap = NULL")
	late.sync(Request{})
	late.wantRows(state, "1001 1")

	g.hub.SetFaults(fakehub.Faults{})
	late.sync(Request{})
	late.wantRows(state, "1201 0")
}

func TestOldRowsAtTheTopEndNoListing(t *testing.T) {
	s := newScene()
	issues := s.closedIssues(60)
	g := newRig(t, s.World)
	g.sync(issuesSince("all"))
	g.edit(func() {
		for _, it := range issues[10:40] {
			s.Advance(time.Minute)
			s.Retitle(it, s.otter, "Changed")
		}
	})
	g.hub.SetFaults(fakehub.Faults{ListedAt: map[string]time.Time{issues[0].ID: g.hub.Now(), issues[1].ID: issues[21].UpdatedAt}})
	wantTally(t, g.sync(Request{}), Tally{Changed: 30})
}

func TestVerifyFindsARowFarBelowItsPlace(t *testing.T) {
	s := newScene()
	stray := s.closedIssues(230)[0]
	g := newRig(t, s.World)
	g.sync(issuesSince("2026-02-01"))
	g.hub.SetNow(newYear.Add(60 * day))
	g.edit(func() { s.Retitle(stray, s.otter, "Changed") })
	g.hub.SetFaults(fakehub.Faults{ListedAt: map[string]time.Time{stray.ID: newYear}})
	wantTally(t, g.sync(Request{}), Tally{})
	want(t, "findings", g.findings(Request{Repair: true}), "acme/app#1 missing issues")
	g.wantRows("SELECT title FROM issues", "Changed")
}

func TestDeletionHiddenByAnArrivalIsFound(t *testing.T) {
	for _, since := range []string{"all", "2026-01-02"} {
		t.Run(since, func(t *testing.T) {
			s := newScene()
			doomed := s.closedIssues(30)[28]
			g := newRig(t, s.World)
			g.sync(issuesSince(since))
			var jumper *world.Item
			g.edit(func() {
				s.DeleteIssue(doomed)
				jumper = s.closedIssues(25)[1]
			})
			isSecondPage := func(r fakehub.Request) bool { return strings.Contains(fmt.Sprint(r.Variables), "after_") }
			g.at(isSecondPage, func() { g.edit(func() { s.Comment(jumper, s.heron, "Ahead of the cursor") }) })
			g.sync(Request{})
			query := fmt.Sprintf("SELECT number FROM issues WHERE number IN (%d, %d)", doomed.Number, jumper.Number)
			g.wantRows(query, "29")
			g.sync(Request{})
			g.wantRows(query, "32")

			g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
				if asking("RepositoryNode")(request) {
					t.Error("an idle sync looks the stored items up")
				}
			}})
			g.sync(Request{})
		})
	}
}

func TestFullAndVerifyCompareFieldsThatMoveNoUpdateTime(t *testing.T) {
	s := newScene()
	imported := s.AddActor(world.Mannequin, "imported")
	s.Close(s.OpenIssue(s.app, imported, "With a NUL \x00"), s.otter)
	resized, retitled, discussed := s.mergedPull(s.app), s.closedIssue(s.app), s.mergedPull(s.app)
	s.Comment(discussed, imported, "Imported too")
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.edit(func() {
		s.Reclaim(imported, s.heron)
		resized.Additions += 7
		retitled.Title = "Redacted"
	})
	wantTally(t, g.sync(Request{}), Tally{})
	want(t, "findings", g.findings(Request{}), "acme/app#1 stale issues", "acme/app#2 stale pulls", "acme/app#3 stale issues")
	wantTally(t, g.sync(Request{Full: true}), Tally{Changed: 3})
	g.wantRows("SELECT DISTINCT login FROM comments JOIN actors ON actors.id = author_id", "heron")
	want(t, "findings", g.findings(Request{}))
}

func TestDateAheadSkipsNoChange(t *testing.T) {
	for name, wait := range map[string]time.Duration{"still in the future": 0, "in the past by the next sync": 3 * day} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			issue := s.closedIssue(s.app)
			g := newRig(t, s.World)
			g.hub.SetFaults(fakehub.Faults{DateSkew: 2 * day})
			g.sync(issuesSince("all"))
			g.hub.SetFaults(fakehub.Faults{})
			if wait == 0 {
				g.exec("UPDATE sync_marks SET newest_update = NULL") // so that the watermark is all there is
			}
			g.edit(func() { s.Retitle(issue, s.otter, "Changed") })
			g.hub.Advance(wait)
			wantTally(t, g.sync(Request{}), Tally{Changed: 1})
		})
	}
}

func TestIDsInAnotherFormDoubleNothing(t *testing.T) {
	s := newScene()
	issue := s.closedIssue(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	wantRefusal := func(request Request) {
		t.Helper()
		if _, err := g.try(t.Context(), request); err == nil || !strings.Contains(err.Error(), "ids have changed form") {
			t.Errorf("the sync ended with %v", err)
		}
		g.wantRows("SELECT count(*), count(gone_at), (SELECT count(*) FROM targets) FROM repositories", "1 0 1")
	}
	g.hub.SetFaults(fakehub.Faults{OtherIDForm: []string{""}})
	wantRefusal(Request{})
	wantRefusal(of("acme"))

	g.hub.SetFaults(fakehub.Faults{OtherIDForm: []string{issue.ID}})
	g.edit(func() { s.Retitle(issue, s.otter, "Changed") })
	g.sync(Request{})
	g.wantRows("SELECT title, (SELECT count(*) FROM comments), (SELECT count(*) FROM issue_digests) FROM issues", "Changed 1 1")

	g.edit(func() { s.app.ID += "x" }) // the stored id is unknown from here on
	wantRefusal(Request{})
	wantRefusal(of("acme/app"))
}

func TestALoneNewRepositoryIsListedWithItsProbe(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	var listings, withProbe atomic.Int32
	g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if strings.Contains(request.Query, "DESC } ){...PullPage") {
			listings.Add(1)
			withProbe.Add(int32(strings.Count(request.Query, "open:pullRequests")))
		}
	}})
	g.sync(of("acme/app"))
	g.wantRows("SELECT count(*) FROM pull_requests", "1")
	if listings.Load() != 1 || withProbe.Load() != 1 {
		t.Errorf("%d listings, and %d probes with them: want one of each", listings.Load(), withProbe.Load())
	}
}

func TestALongFirstListingIsReadFromBothEnds(t *testing.T) {
	s := newScene()
	issues := s.closedIssues(1250)
	g := newRig(t, s.World)
	var fromTop, fromBottom atomic.Int32
	g.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		fromTop.Add(int32(strings.Count(request.Query, "DESC } ){...IssuePage")))
		if !strings.Contains(request.Query, "ASC } ){...IssuePage") {
			return
		}
		page := fromBottom.Add(1)
		if page == 3 { // neither end has reached the item, and now neither will
			g.edit(func() { s.Retitle(issues[625], s.otter, "Changed") })
		}
	}})
	wantTally(t, g.sync(issuesSince("all")), Tally{New: 1250})
	g.wantRows("SELECT count(*) FILTER (title = 'Changed'), (SELECT count(*) FROM gaps) FROM issues", "1 0")
	if top, bottom := fromTop.Load(), fromBottom.Load(); top < 5 || bottom < 5 || top+bottom > 16 {
		t.Errorf("%d pages were read from the top and %d from the bottom, want about half of 13 from each", top, bottom)
	}
}

// The deletions make GitHub's count agree with a listing that has a hole.
func TestBothEndsOfAListingLeaveNoHoleWithinOneSecond(t *testing.T) {
	s := newScene()
	for range 600 {
		s.closedIssue(s.app)
	}
	newer := s.closedIssues(400)
	g := newRig(t, s.World)
	var fromTop atomic.Int32
	g.hub.SetFaults(fakehub.Faults{TiesKeepOrder: true, OnRequest: func(request fakehub.Request) {
		if strings.Contains(request.Query, "DESC } ){...IssuePage") && fromTop.Add(1) == 5 {
			g.edit(func() {
				for _, issue := range newer {
					s.DeleteIssue(issue)
				}
			})
		}
	}})
	g.sync(issuesSince("all"))
	g.wantRows("SELECT count(*) FROM issues WHERE number <= 600", "600")
}
