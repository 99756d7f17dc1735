package mirror

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

func TestSyncStoresRollouts(t *testing.T) {
	const shipped = "SELECT concat_ws(' ', number, name) FROM shipments JOIN rollouts r ON r.id = rollout_id JOIN pull_requests p ON p.id = pull_request_id ORDER BY number"
	s := newScene()
	mergeAndDeploy := func() {
		s.mergedPull(s.app)
		s.Advance(time.Minute)
		s.Deploy(s.app.Head, s.otter, "production")
	}
	mergeAndDeploy()
	mergeAndDeploy()
	g := newRig(t, s.World)
	g.sync(of("acme"))
	g.wantRows(shipped, "2 production")

	g.edit(func() {
		mergeAndDeploy()
		s.app.Name = "shop"
	})
	g.sync(Request{})
	g.wantRows(shipped, "2 production", "3 production")
	g.wantRows("SELECT DISTINCT regexp_extract(url, 'acme.*') FROM rollouts", "acme/shop/deployments/production")

	g.sync(Request{Project: config.Project{Delivery: config.Delivery{Sources: map[string]config.Source{"acme/s*": {Word: config.FromMerges}}}}})
	g.wantRows(shipped, "2 #2", "3 #3")

	if _, err := Forget(t.Context(), g.warehouse, "acme/shop", true); err != nil {
		t.Fatal(err)
	}
	g.wantRows("SELECT repository_id FROM rollouts UNION SELECT repository_id FROM shipments UNION SELECT repository_id FROM rollout_sources")
}
