package mirror

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
)

func TestFewRequestsOfASyncTimeOut(t *testing.T) {
	g := newRig(t, sample.Uniform(2000))
	g.hub.SetFaults(fakehub.Faults{MaxRows: 60})
	cost := g.syncWhole(of("acme")).cost
	t.Logf("%d of %d requests timed out", cost.Faults, cost.Requests)
	if cost.Faults == 0 || cost.Faults*20 >= cost.Requests {
		t.Error("want some, but under 5%")
	}
}

func TestThePaceAfterASecondaryLimitIsRemembered(t *testing.T) {
	g := newRig(t, newScene().World)
	g.hub.SetFaults(fakehub.Faults{Next: []fakehub.Shape{fakehub.Secondary403}})
	g.sync(of("acme"))
	later := github.New(g.options)
	if _, err := Sync(t.Context(), later, g.warehouse, Request{DryRun: true}, progress.New()); err != nil {
		t.Fatal(err)
	}
	// 88 requests of 3 s at 48 s a minute, where 8 at once would take 33 s.
	usual, ifLimited := Duration(88, 10, later.Status(), later.Now())
	if usual < 300*time.Second || usual > 330*time.Second || ifLimited <= usual {
		t.Errorf("the estimate is %v to %v at the pace %+v", usual, ifLimited, later.Status().Pace)
	}
}

func TestAnAllowListIsNamedInGapsAndErrors(t *testing.T) {
	s := newScene()
	s.mergedPull(s.app)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	for _, refused := range [][]string{{"acme/app"}, {"acme", "acme/app"}} {
		g.hub.SetFaults(fakehub.Faults{OutsideAllowList: refused})
		done, err := g.try(t.Context(), of("acme"))
		if err != nil {
			if !strings.Contains(err.Error(), github.AllowListRemedy) {
				t.Errorf("%v: the error is %v", refused, err)
			}
			continue
		}
		if len(done.Gaps) == 0 {
			t.Errorf("%v: no gap", refused)
		}
		for _, gap := range done.Gaps {
			if gap.Remedy != github.AllowListRemedy || !gap.IsRetryable {
				t.Errorf("%v: the gap is %+v", refused, gap)
			}
		}
	}
}
