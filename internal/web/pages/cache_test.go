package pages

import (
	"errors"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

func TestDuringASyncReadersGetThePreviousPageWhileOneIsBuilt(t *testing.T) {
	site, now, project := blankSite(t), time.Unix(6000, 0), config.Defaults()
	site.Now, site.Project = func() time.Time { return now }, func() config.Project { return project }
	var builds atomic.Int64
	permits := make(chan struct{}, 8)
	p := &page{path: "/counted", build: func(v *view) error {
		v.Blocks = make([]*block, 0, builds.Add(1))
		<-permits
		return nil
	}}
	expect := func(when string, build int) {
		t.Helper()
		if v, err := site.views.get(t.Context(), site, p, nil); err != nil || cap(v.Blocks) != build {
			t.Fatalf("%s: want build %d, got %d, %v", when, build, cap(v.Blocks), err)
		}
	}
	expectFresh := func(when string, build int) {
		t.Helper()
		permits <- struct{}{}
		expect(when, build)
	}
	changedAt := now
	commit := func() {
		t.Helper()
		changedAt = changedAt.Add(time.Second)
		if err := errors.Join(os.WriteFile(site.Warehouse.Path(), nil, 0o600), os.Chtimes(site.Warehouse.Path(), changedAt, changedAt)); err != nil {
			t.Fatal(err)
		}
	}
	expectFresh("at first", 1)
	commit()
	expectFresh("with no sync running", 2)

	release, err := site.Warehouse.Claim(syncJob)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	previous := site.views.views["/counted?"]
	for range 5 {
		commit()
		expect("during a sync", 2)
	}
	for permits <- struct{}{}; previous.isRenewing.Load(); {
		time.Sleep(time.Millisecond)
	}
	now = now.Add(staleLimit)
	expectFresh("after one rebuild, which has grown too old", 4)
	project.BugLabels = []string{"defect"}
	expectFresh("after a change of config", 5)
}
