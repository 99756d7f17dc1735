package sample

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestDemoCompanyHasADeliveryHistoryOnAnyWeekday(t *testing.T) {
	for days := range 7 {
		now := testTime.AddDate(0, 0, days)
		w := Company(1, now, DemoSize)
		counts := map[string]int{}
		note := func(name string, holds bool) { counts[name] += choose.If(holds, 1, 0) }
		api := w.Repository("acme/api")
		line := mainlineOf(api)
		live := -1
		for _, d := range api.Deployments {
			note(d.Environment, true)
			note("failed attempts", d.State() == world.Failure)
			note("out of time", d.Commit.CommittedAt.After(d.CreatedAt) || d.LatestStatus().CreatedAt.After(now))
			if d.Environment == "production" && d.State() != world.Failure {
				position := slices.Index(line, d.Commit)
				note("from a side branch", position < 0)
				note("rollbacks", position >= 0 && position < live)
				live = position
			}
		}
		for _, it := range api.Items() {
			note("reverts", strings.HasPrefix(it.Body, "Reverts acme/api#"))
			note("hotfixes", strings.HasPrefix(it.HeadRef, "hotfix/"))
			note("incidents", slices.Contains(it.Labels, w.LabelNamed(api, "incident")))
			note("unshipped", slices.Index(line, it.MergeCommit) > live)
		}
		for _, release := range w.Repository("acme/pipeline").Releases {
			note("releases of the pipeline", !release.Prerelease)
		}
		for _, r := range w.Repositories {
			for _, run := range r.Runs {
				note("runs", true)
				note("out of time", !run.IsKept(now) || run.UpdatedAt.After(now))
				note("flaky", run.Attempt > 1 && run.Conclusion == world.Success)
				note("red pushes", run.Event == "push" && run.Conclusion == world.Failure)
			}
		}
		for name, want := range map[string][2]int{
			"production": {150, 300}, "staging": {150, 300}, "preview": {60, 130}, "failed attempts": {5, 5}, "from a side branch": {1, 1},
			"rollbacks": {4, 4}, "reverts": {4, 4}, "hotfixes": {4, 4}, "incidents": {4, 4}, "unshipped": {1, 15},
			"releases of the pipeline": {0, 0}, "runs": {600, 1200}, "flaky": {20, 80}, "red pushes": {3, 5}, "out of time": {0, 0},
		} {
			if got := counts[name]; got < want[0] || got > want[1] {
				t.Errorf("%s, %s: %d, want %d to %d", now.Weekday(), name, got, want[0], want[1])
			}
		}
	}
}
