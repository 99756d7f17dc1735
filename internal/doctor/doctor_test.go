package doctor

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

var now = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// examine also holds every test to the limit on points, as the server counts them.
func examine(t *testing.T, w *world.World, faults fakehub.Faults, targets ...mirror.Name) *Report {
	t.Helper()
	hub := fakehub.Start(w, fakehub.Options{})
	defer hub.Close()
	hub.SetFaults(faults)
	endpoint, err := github.ParseEndpoint(hub.URL)
	if err != nil {
		t.Fatal(err)
	}
	client := github.New(github.Options{Endpoint: endpoint, Credentials: github.StaticToken("ghp_planted0123"), BackoffUnit: time.Microsecond})
	r := Examine(t.Context(), client, targets)
	if points := hub.Stats().Points; points > MaxPoints {
		t.Errorf("it spent %d points", points)
	}
	if calls := r.Status.RESTCharged; calls > MaxCalls {
		t.Errorf("it made %d REST calls", calls)
	}
	return r
}

func text(t *testing.T, sections []render.Section) string {
	t.Helper()
	var out bytes.Buffer
	if err := (render.Printer{Out: &out, Format: render.CSV}).PrintSections(sections...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryStreamGivesARow(t *testing.T) {
	r := examine(t, sample.Company(1, now, 600), fakehub.Faults{}, "acme")
	for _, name := range mirror.Streams() {
		if !slices.ContainsFunc(r.Streams, func(s Stream) bool { return s.Name == name && s.Outcome == Works && s.Rows > 0 }) {
			t.Errorf("doctor cannot try the stream %s:\n%s", name, text(t, r.Sections()))
		}
	}
	if len(r.Assumptions) != 4 || slices.ContainsFunc(r.Assumptions, func(a stream.Assumption) bool { return a.Verdict != stream.Holds }) {
		t.Errorf("assumptions: %v", r.Assumptions)
	}
}

// planted has the word in every name and text.
func planted(repositories, comments int) *world.World {
	w := world.New(now)
	user := w.AddUser("planted-user")
	org := w.AddOrganization("planted", user)
	for i := range repositories {
		w.AddTeam(org, fmt.Sprint("planted-team", i), user)
		r := w.AddRepository(org, fmt.Sprint("planted-repo", i))
		commit := w.Commit(r, user, "planted")
		w.Deploy(commit, user, "planted")
		for range min(comments, 300) {
			w.StartJob(w.StartRun(commit, user, "planted"), "planted")
		}
		w.Release(r, user, "planted")
		w.AddCard(w.AddBoard(org, "planted"), w.OpenIssue(r, user, "planted"), user)
		pull := w.OpenPull(r, user, "planted")
		for range comments {
			w.Comment(pull, user, "planted")
		}
	}
	return w
}

func TestThePointsHoldAtAnySize(t *testing.T) {
	for _, w := range []*world.World{planted(1500, 1), planted(1, 6000)} {
		if r := examine(t, w, fakehub.Faults{}, "planted"); r.Stopped != nil || r.Repositories == 0 {
			t.Errorf("stopped by %v, with %d repositories", r.Stopped, r.Repositories)
		}
	}
	for seed := range uint64(5) {
		faults := fakehub.Faults{Rate: 0.6, Seed: seed, Shapes: []fakehub.Shape{fakehub.TruncatedJSON, fakehub.ResourceLimits}}
		examine(t, planted(20, 1), faults, "planted")
	}
}

func TestItSaysWhatIsMissing(t *testing.T) {
	w := sample.Company(1, now, 300)
	for _, c := range []struct {
		faults        fakehub.Faults
		failing, says string
	}{
		{fakehub.Faults{Scopes: []string{"repo"}}, "people boards", "boards,fails,0,read:project"},
		{fakehub.Faults{OldEnterprise: true}, "", "Enterprise Server 3.14.0"},
		{fakehub.Faults{TimelineParents: 2}, "", "batched timelines,does not hold"},
		{fakehub.Faults{BoardsForbidden: true}, "boards", "boards,fails,0,Projects"},
		{fakehub.Faults{ContentsForbidden: true}, "releases commits", "commits,fails,0,Contents"},
		{fakehub.Faults{DiscussionsForbidden: true}, "discussions", "discussions,fails,0,Discussions"},
		{fakehub.Faults{DeploymentsForbidden: true}, "deployments", "deployments,fails,0,Deployments"},
		{fakehub.Faults{ActionsForbidden: true}, "ci", "ci,fails,0,Actions"},
		{fakehub.Faults{ChecksForbidden: true}, "", "ci,works,"},
		{fakehub.Faults{MembersForbidden: true, TeamsForbidden: true}, "people", "people,fails,0,Members"},
	} {
		r := examine(t, w, c.faults, "acme")
		if slices.Contains(r.Failing(), "ci") {
			t.Error("a stream that is off counts as failing")
		}
		if shown := text(t, r.Sections()); strings.Join(r.Failing("ci"), " ") != c.failing || !strings.Contains(shown, c.says) {
			t.Errorf("want %q to fail, and %q, in:\n%s", c.failing, c.says, shown)
		}
	}
}

func TestWithNoTargetItFindsAnOrganization(t *testing.T) {
	if r := examine(t, planted(1, 1), fakehub.Faults{}); !slices.Equal(r.Targets, []string{"planted"}) {
		t.Errorf("tried %v: %v", r.Targets, r.Stopped)
	}
}

func TestTheSavedReportHasNoNameOrText(t *testing.T) {
	for _, faults := range []fakehub.Faults{{}, {Forbidden: []string{"planted/planted-repo0"}}, {OutsideAllowList: []string{"planted/planted-repo0"}}, {BoardsForbidden: true}} {
		for _, target := range []mirror.Name{"planted", "planted/planted-repo0", "planted/planted-typo"} {
			saved := text(t, examine(t, planted(2, 1), faults, target).Anonymous("1.0"))
			if strings.Contains(saved, "planted") || strings.Contains(saved, "127.0.0.1") || !strings.Contains(saved, "classic") {
				t.Errorf("for %s it saves:\n%s", target, saved)
			}
		}
	}
}

func TestALongHistoryCostsNoMoreThanAShortOne(t *testing.T) {
	pointsFor := func(commits int) int {
		w := world.New(now)
		otter := w.AddUser("otter")
		app := w.AddRepository(w.AddOrganization("acme", otter), "app")
		for range commits {
			w.Advance(time.Minute)
			w.Commit(app, otter, "Change")
		}
		return examine(t, w, fakehub.Faults{}, "acme").Status.Points
	}
	if short, long := pointsFor(10), pointsFor(8000); long != short {
		t.Errorf("8,000 commits cost %d points, and 10 cost %d", long, short)
	}
}
