package batch

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/github"
)

// hundredth is an ask of which a hundred fill a request.
func hundredth() Ask { return Ask{Fragments: []string{"Title"}, Work: maxWork / 100} }

func TestASizeThatTimedOutIsProbedRarely(t *testing.T) {
	for _, concurrency := range []int{1, 8} {
		for _, most := range []int{7, 20, 45, 90} {
			synctest.Test(t, func(t *testing.T) {
				var timeouts atomic.Int64
				client := failing(func(c call) error {
					time.Sleep(time.Second)
					if len(c.ids) > most {
						timeouts.Add(1)
						return github.ErrTooHeavy
					}
					return nil
				})
				client.concurrency = concurrency
				r := newRig(t, client)
				r.askMany(most*500, hundredth())
				r.run()
				equal(t, "answers", len(r.answers), most*500)
				if requests := len(client.calls); int(timeouts.Load())*20 >= requests || requests > 900 {
					t.Errorf("%d at once, %d fit: %d of %d requests timed out", concurrency, most, timeouts.Load(), requests)
				}
			})
		}
	}
}

func TestTimeoutsThatAreNoMatterOfSizeCostLittle(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for name, test := range map[string]struct {
		timesOut     func(call) bool
		mostRequests int // 200 with no timeout
	}{
		"one bad ask":    {func(c call) bool { return slices.Contains(c.ids, "37") }, 240},
		"one in 100":     {func(call) bool { return dice.IntN(100) == 0 }, 300},
		"one in fifteen": {func(call) bool { return dice.IntN(15) == 0 }, 1000},
	} {
		client := failing(func(c call) error {
			if c.Shrinkable && test.timesOut(c) {
				return github.ErrTooHeavy
			}
			return nil
		})
		r := newRig(t, client)
		r.askMany(20000, hundredth())
		r.run()
		if len(client.calls) > test.mostRequests {
			t.Errorf("%s: %d requests", name, len(client.calls))
		}
	}
}

func TestAPageSizeThatTimedOutIsProbedRarely(t *testing.T) {
	w, bodies := talkativeWorld(1, 3000)
	r, hub := hubRig(t, w)
	hub.SetFaults(fakehub.Faults{MaxRows: 30})
	walk := commentsOf(w.Repositories[0].Pulls[0].ID)
	result := r.collect(walk)
	r.run()
	equal(t, "rows", *result, walked{bodies: bodies, ends: 1})
	if stats := hub.Stats(); stats.Faults*20 >= stats.Requests {
		t.Errorf("%d of %d requests timed out", stats.Faults, stats.Requests)
	}
}

func TestOtherAnswersDoNotUseUpAPageCeiling(t *testing.T) {
	page := func(rows, halvings int) *Ask {
		return &Ask{Fragments: []string{"Comments"}, First: rows, rowWork: 1, halvings: halvings}
	}
	ceilings := pageCeilings{}
	nextPage := func() int {
		next := page(100, 0)
		ceilings.lower(next)
		return next.First
	}
	ceilings.noteAnswer(&load{asks: []*Ask{page(50, 1)}})
	for range longestHold {
		ceilings.noteAnswer(&load{asks: []*Ask{{Fragments: []string{"History"}, First: 100, rowWork: 1}}})
	}
	equal(t, "rows after pages of another list", nextPage(), 50)
	for range answersPerTimeout {
		ceilings.noteAnswer(&load{asks: []*Ask{page(50, 0)}})
	}
	equal(t, "rows after its own pages", nextPage(), 100)
}
