package sample

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Many returns acme with the given number of like repositories. Each has five open issues, all on one board,
// and two open pull requests: one with a label, and one that closes an issue.
func Many(repositories int) *world.World {
	w := world.New(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
	otter := w.AddUser("otter")
	acme := w.AddOrganization("acme", otter)
	w.AddTeam(acme, "Core", otter)
	board := w.AddBoard(acme, "Plan")
	for i := range repositories {
		repo := w.AddRepository(acme, fmt.Sprintf("app-%d", i+1))
		for range 5 {
			w.AddCard(board, w.OpenIssue(repo, otter, "Task"), otter)
		}
		w.Label(w.OpenPull(repo, otter, "Tidy up"), otter, "chore")
		w.AddLink(world.Link{From: w.OpenPull(repo, otter, "Fix"), Kind: world.Closes, To: repo.Issues[0]}, otter)
	}
	return w
}
