package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// testDiscarded lets GitHub's retention pass, and has its users tidy up. No kind of sync may lose a row, or any coverage.
func testDiscarded(t *testing.T, g *rig, before tables) {
	const starts = "SELECT repository_id, stream, covered_from FROM coverage"
	covered := g.query(starts)
	g.hub.Edit(func(w *world.World) {
		main := w.Repository(mainRepository)
		w.DeleteDeployment(main.Deployments[0])
		w.DeleteRun(main.Runs[len(main.Runs)-1])
	})
	g.sync(Request{Refetch: true})
	for _, request := range []Request{{}, {Refetch: true}, {Verify: true, Repair: true}} {
		g.hub.Advance(world.Retention / 2)
		done := g.sync(request)
		want(t, "gaps", done.Gaps)
		want(t, "findings", done.Findings)
	}
	g.wantTables(before, g.stored())
	g.wantRows(starts, covered...)
}
