package scout

import (
	"slices"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestRESTPollGoesByIDWhenANameIsRetaken(t *testing.T) {
	r := newRig(t, 3, func(i int, repo *world.Repository) {
		repo.Stars = i
		if i == 1 {
			repo.CreatedAt = testNow.Add(-time.Hour) // on the same day as the one that takes its name
		}
	})
	r.crawl()
	r.hub.Edit(func(w *world.World) {
		for i, repo := range slices.Clone(r.repos) {
			name := repo.Name
			w.RenameRepository(repo, "renamed-"+name)
			w.AddRepository(repo.Owner, name).Stars = 999
			if i == 2 {
				w.DeleteRepository(repo)
			}
		}
	})
	expect(r, "poll", r.poll(PollRequest{Limit: 9, REST: true}), Tally{Found: 2, Refreshed: 2, Snapshots: 2, Gone: 1})
	r.expectRows("[[0 true false] [1 true false] [2 false true]]",
		"SELECT stars, name LIKE '%/renamed-%', gone_at IS NOT NULL FROM scout.repositories ORDER BY stars")
}
