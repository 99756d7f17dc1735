package sample

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func updateTimes(w *world.World) map[string]time.Time {
	times := map[string]time.Time{}
	for _, r := range w.Repositories {
		for _, it := range r.Items() {
			times[it.Reference()] = it.UpdatedAt
		}
		for _, d := range r.Discussions {
			times[d.Reference()] = d.UpdatedAt
		}
	}
	return times
}

func TestRandomChangeMakesEveryKindAndTellsWhichAreSilent(t *testing.T) {
	unseen := map[string]bool{}
	for _, kind := range changeKinds() {
		unseen[kind.name] = true
	}
	for seed := range uint64(40) {
		w, random := Uniform(5), rand.New(rand.NewPCG(seed, 0))
		for range 200 {
			before := updateTimes(w)
			description, silent := RandomChange(w, random)
			kind, subject, _ := strings.Cut(description, ": ")
			delete(unseen, kind)
			if moved := updateTimes(w)[subject].After(before[subject]); strings.Contains(subject, "#") && moved == silent {
				t.Fatalf("seed %d: %s: silent is %v, and updatedAt moved is %v", seed, description, silent, moved)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("never made: %v", slices.Sorted(maps.Keys(unseen)))
	}
}
