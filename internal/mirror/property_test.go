package mirror

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

var seeds = flag.Int("seeds", 2, "how many histories the property test plays")

// history plays random changes and troubled syncs against one rig.
type history struct {
	*rig
	mu        sync.Mutex // changes also come from the hub's goroutines
	random    *rand.Rand
	wasSilent bool
}

func (h *history) change(times int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hub.Edit(func(w *world.World) {
		for range times {
			description, silent := sample.RandomChange(w, h.random)
			h.wasSilent = h.wasSilent || silent
			h.t.Log(description)
		}
	})
}

// everything asks for all the history of every stream, whatever earlier syncs chose.
func everything() Request {
	return of("acme").with(Choices{Since: new("all"), Only: listOf("all"), With: new(OptionalStreams())})
}

// troubledSync meets faults and a change under way, and is often cut short.
func (h *history) troubledSync(random *rand.Rand) {
	ctx, cancel := context.WithCancel(h.t.Context())
	defer cancel()
	changeAt, stopAt := 1+random.IntN(8), 3+random.IntN(14)
	faults := fakehub.Faults{Rate: 0.2 * float64(random.IntN(2)), Seed: random.Uint64(), OnRequest: func(request fakehub.Request) {
		if request.Number == changeAt && ctx.Err() == nil {
			h.change(2)
		}
		if request.Number == stopAt {
			cancel()
		}
	}}
	request, trouble := everything(), random.IntN(10)
	switch trouble {
	case 0:
		faults.Scopes = []string{"repo"}
	case 1:
		faults.OldEnterprise = true
	case 2:
		faults.MaxRows = 40
	case 3:
		request.Since, request.NoOpen = new("30d"), new(random.IntN(2) == 0)
	case 4:
		request.With = nil
		request.Skip = listOf(Streams()[random.IntN(len(Streams()))])
	case 5:
		h.hub.Edit(func(w *world.World) {
			r := w.Repositories[random.IntN(len(w.Repositories))]
			faults.Forbidden = []string{r.ID}
		})
	case 6:
		h.hub.Edit(func(w *world.World) {
			for _, it := range w.Repositories[0].Items() {
				faults.BrokenIDs = append(faults.BrokenIDs, it.ID)
			}
		})
	}
	h.hub.SetFaults(faults)
	_, err := h.try(ctx, request)
	h.t.Logf("sync with trouble %d and fault rate %.1f: %v", trouble, faults.Rate, err)
	// Two stray 401s in a row are rightly taken for a bad token.
	if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, github.ErrBadToken) {
		h.t.Fatalf("sync: %v", err)
	}
	h.hub.SetFaults(fakehub.Faults{})
}

// To hunt for faults: go test ./internal/mirror -run AnyHistory -seeds 300
func TestOneCleanSyncMendsAnyHistory(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := sample.Company(seed, newYear, 20)
			for _, r := range w.Repositories {
				r.Private = false // or deleting the private ones would look like a token that lost them
			}
			h := &history{rig: newRig(t, w), random: rand.New(rand.NewPCG(seed, 1))}
			random := rand.New(rand.NewPCG(seed, 2))
			for range 3 {
				for range 1 + random.IntN(2) {
					h.change(random.IntN(1 << random.IntN(7)))
					h.troubledSync(random)
				}
				h.change(random.IntN(4))
				clean := everything()
				clean.Full, h.wasSilent = h.wasSilent, false
				t.Logf("clean sync, full: %t", clean.Full)
				h.syncWhole(clean)
			}
		})
	}
}
