package sample

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Strangers is a Catalog whose repositories have real pull requests and issues, so that they can be synced.
// Its accounts and ids follow on from the company's, so that Rejoin can put both in one world.
func Strangers(company *world.World, seed uint64, now time.Time, size int) *world.World {
	w := new(*company)
	w.Now, w.Repositories = now.UTC().Truncate(time.Second), nil
	w.Actors, w.Organizations = slices.Clone(w.Actors), slices.Clone(w.Organizations)
	visitor := w.AddUser("passing-swift")
	random := rand.New(rand.NewPCG(seed, 1))
	return fillCatalog(w, seed, size, func(r *world.Repository) {
		r.Totals = nil
		lastPush, rounds := w.Now, 1+bits.Len(uint(r.Stars))/2
		round := min(lastPush.Sub(r.CreatedAt)/time.Duration(rounds), 10*day)
		for left := rounds; left > 0; left-- {
			w.Now = lastPush.Add(-time.Duration(left) * round).Truncate(time.Second)
			w.OpenIssue(r, visitor, "A question about "+r.Name)
			title := choose.Random(random, []string{"Fix a crash", "Update the docs", "Add an option"})
			pull := w.OpenPull(r, visitor, title, w.NewCommit(r, visitor, title, w.Now))
			w.Advance(time.Duration(random.Float64() * float64(round) / 4))
			w.Merge(pull, visitor)
		}
		w.Now = lastPush
	})
}

// Rejoin gives the world of Strangers the company's repositories too.
func Rejoin(strangers, company *world.World) {
	strangers.Repositories = slices.Concat(company.Repositories, strangers.Repositories)
}
