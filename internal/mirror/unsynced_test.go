package mirror

import "testing"

func TestAMovedRepositoryIsUnsyncedUntilItIsATargetAgain(t *testing.T) {
	s := newScene()
	g := newRig(t, s.World)
	const reasons = "SELECT DISTINCT reason FROM unsynced_streams WHERE stream NOT IN ('ci', 'files')"
	g.sync(of("acme"))
	g.wantRows(reasons)
	g.edit(func() { s.app.Owner = s.otter })
	g.sync(Request{})
	g.wantRows(reasons, "it has moved to an owner that is not a target")
	g.sync(of("otter/app"))
	g.wantRows(reasons)
}
