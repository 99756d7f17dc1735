package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/ledger"
)

// runNightly runs the action's two commands in a new folder, and gives the ledger and the points that it cost.
func runNightly(t *testing.T, w *world.World, faults fakehub.Faults) (*ledger.Folder, int) {
	t.Helper()
	t.Chdir(t.TempDir())
	hub := fakehub.Start(w, fakehub.Options{Limit: 1000})
	defer hub.Close()
	hub.SetFaults(faults)
	for _, line := range []string{
		"sync --public --since=21d --no-open --only pulls,issues,people -- acme",
		"ledger --org=acme --dir=data --weeks=52 --force=false",
	} {
		var output strings.Builder
		environ := []string{"GITHUB_API_URL=" + hub.URL, "GH_TOKEN=" + scriptToken, "HUBTALLY_CONFIG="}
		if code := Run(t.Context(), Process{Args: strings.Fields(line), Environ: environ, Out: &output, Err: &output, Now: hub.Now}); code != 0 {
			t.Fatalf("%s: exit code %d\n%s", line, code, &output)
		}
	}
	folder, err := ledger.Read("data")
	if err != nil {
		t.Fatal(err)
	}
	return folder, hub.Stats().Points
}

func TestLedgerCounts(t *testing.T) {
	monday := time.Date(2026, 2, 23, 0, 0, 0, 0, time.UTC)
	w := world.New(monday.Add(-time.Second))
	otter, heron, lynx, gone, bot := w.AddUser("otter"), w.AddUser("heron"), w.AddUser("lynx"), w.AddUser("gone"), w.AddActor(world.Bot, "updater")
	app := w.AddRepository(w.AddOrganization("acme", otter), "app")
	reviewed := func(author *world.Actor, reviewers ...*world.Actor) *world.Item {
		pull := w.OpenPull(app, author, "Change", w.NewCommit(app, author, "Work", w.Now))
		for _, reviewer := range reviewers {
			w.Review(pull, reviewer, world.Commented, "A remark")
		}
		return pull
	}
	w.OpenIssue(app, lynx, "On Sunday")
	pulls := []*world.Item{reviewed(otter, otter, heron, heron, bot, gone), reviewed(bot, heron), reviewed(gone, otter)}
	w.Review(pulls[0], lynx, world.Pending, "Never sent")
	w.Close(reviewed(lynx, heron), otter)
	w.Now = monday
	for _, pull := range pulls {
		w.Merge(pull, otter)
	}
	for _, author := range []*world.Actor{heron, bot, gone} {
		w.OpenIssue(app, author, "On Monday")
	}
	w.DeleteUser(gone)
	w.Now = scriptNow

	folder, _ := runNightly(t, w, fakehub.Faults{})
	got := ""
	for _, week := range folder.SortedWeeks() {
		got += fmt.Sprintln(week, folder.Weeks[week])
	}
	const want = `2026-W07 map[]
2026-W08 map[lynx:0 merged, 1 issues and 0 reviews]
2026-W09 map[heron:0 merged, 1 issues and 2 reviews otter:1 merged, 0 issues and 1 reviews]
2026-W10 map[]
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLedgerNightFitsTheActionsToken(t *testing.T) {
	w := world.New(scriptNow.AddDate(0, 0, -14))
	otter, heron := w.AddUser("otter"), w.AddUser("heron")
	acme := w.AddOrganization("acme", otter, heron)
	w.AddTeam(acme, "core", otter)
	for i := range 10 {
		r := w.AddRepository(acme, fmt.Sprint("app", i))
		for range 10 {
			w.Comment(w.OpenIssue(r, heron, "Fault"), otter, "Seen")
		}
		for range 20 {
			pull := w.OpenPull(r, otter, "Change", w.NewCommit(r, otter, "Work", w.Now))
			w.Comment(pull, heron, "Looking")
			w.Review(pull, heron, world.Approved, "Good", "A small point")
			w.Merge(pull, heron)
			w.Advance(time.Hour)
		}
	}
	w.Now = scriptNow
	// The workflow's own token may read neither teams nor members.
	folder, points := runNightly(t, w, fakehub.Faults{TeamsForbidden: true, MembersForbidden: true})
	t.Logf("%d points", points)
	if sum := ledger.Sum(folder.Weeks); points >= 100 || sum["otter"].MergedPRs != 200 || sum["heron"].Total != 300 {
		t.Errorf("%d points gave %v", points, sum)
	}
}
