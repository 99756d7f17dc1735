package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestFilesAreReadOnceAndFollowTheirPullRequest(t *testing.T) {
	w := conformanceWorld()
	main, otter := w.Repository(mainRepository), w.Actor("amber-otter")
	huge, small := w.OpenPull(main, otter, "Vendor everything"), w.OpenPull(main, otter, "Small")
	huge.ChangedFiles = 3200
	g := newRig(t, w)
	g.sync(only("pulls"))
	idle := g.sync(Request{}).cost.Requests
	pulls := len(g.query("SELECT id FROM pull_requests"))
	with := of("acme").with(Choices{With: listOf("files")})

	items, points := g.sync(Request{Targets: with.Targets, Choices: with.Choices, DryRun: true}).Estimate.Of("files")
	spent := g.sync(with).cost.Requests - idle
	if items != pulls || spent > pulls/25+33 || max(points-spent, spent-points) > 3 {
		t.Errorf("the files of %d pull requests took %d requests; the dry run said %d and %d", pulls, spent, items, points)
	}
	g.wantRows("SELECT count(*) FROM pull_request_files WHERE pull_request_id = '"+huge.ID+"'", "3000")
	g.wantRows("SELECT reason FROM gaps WHERE NOT is_retryable", "GitHub lists only 3,000 of its 3,200 files")
	if again := g.sync(Request{}).cost.Requests; again != idle {
		t.Errorf("an idle sync took %d requests, and %d without files", again, idle)
	}

	g.hub.Advance(day)
	g.hub.Edit(func(w *world.World) {
		small.Paths = []string{"db/schema.sql"}
		w.ForcePush(small, otter)
	})
	g.sync(Request{})
	g.wantRows("SELECT path FROM pull_request_files WHERE pull_request_id = '"+small.ID+"'", "db/schema.sql")
	wanted, got := g.expected(), g.stored()
	g.wantTables(tables{"files": wanted["pull_request_files"]}, tables{"files": got["pull_request_files"]})

	g.exec("UPDATE pull_request_files SET additions = additions + 1 WHERE path = 'db/schema.sql'")
	if findings := g.sync(Request{Verify: true}).Findings; len(findings) != 1 || findings[0].What != "files" {
		t.Errorf("a changed row gave the findings %v", findings)
	}
}
