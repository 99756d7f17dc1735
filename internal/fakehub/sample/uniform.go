package sample

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Uniform returns acme/uniform with the given number of like pull requests, ten
// minutes apart and ending on 1 June 2026. Each has a label, two comments, two reviews
// with one inline comment each and three commits. One in twenty is open; the rest are squashed.
func Uniform(pulls int) *world.World {
	const gap = 10 * time.Minute
	end := time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	w := world.New(end.Add(-time.Duration(pulls) * gap))
	people := []*world.Actor{w.AddUser("amber-otter"), w.AddUser("brisk-heron"), w.AddUser("coral-lynx")}
	r := w.AddRepository(w.AddOrganization("acme", people...), "uniform")
	for i := range pulls {
		author, first, second := people[i%3], people[(i+1)%3], people[(i+2)%3]
		commit := func(message string) *world.Commit { return w.NewCommit(r, author, message, w.Now) }
		it := w.OpenPull(r, author, fmt.Sprintf("Change %d", i+1), commit("Start"), commit("Go on"), commit("Finish"))
		it.Body = "A small change."
		w.Label(it, author, "enhancement")
		w.Advance(gap / 5)
		w.Comment(it, first, "Taking a look.")
		w.Review(it, first, world.Commented, "One question.", "Is this needed?")
		w.Advance(gap / 5)
		w.Comment(it, author, "Yes, it is.")
		w.Review(it, second, world.Approved, "Looks good.", "A small point.")
		w.Advance(gap / 5)
		if i%20 != 19 {
			w.Merge(it, second)
		}
		w.Advance(2 * gap / 5)
	}
	return w
}
