package scout

import (
	"fmt"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestTiersAndTTLs(t *testing.T) {
	r := newRig(t, 4, nil)
	expect(r, "new", r.crawl().Tally, Tally{Found: 4, New: 4, Snapshots: 4, Enriched: 4})
	r.hub.Edit(func(w *world.World) {
		w.Advance(time.Hour)
		r.repos[0].Stars++
		w.Commit(r.repos[1], nil, "Push")
		w.RenameRepository(r.repos[2], "renamed")
	})
	expect(r, "within both TTLs", r.crawl().Tally, Tally{Found: 4, Refreshed: 3, Skipped: 1, Snapshots: 3})
	r.hub.Edit(func(w *world.World) {
		w.Advance(24 * time.Hour)
		w.DeleteRepository(r.repos[3])
	})
	expect(r, "past both", r.crawl().Tally, Tally{Found: 3, Skipped: 3, Snapshots: 3, Enriched: 1})
	r.request.ForceRefresh = true
	expect(r, "forced", r.crawl().Tally, Tally{Found: 3, Skipped: 3, Enriched: 3})
	r.expectRows("[[4 0 1 4]]", `SELECT count(*), count(gone_at), count(*) FILTER (name LIKE '%/renamed'),
		count(*) FILTER (scraped_at < '2026-03-02 12:01' AND first_found_at < '2026-03-02 12:01') FROM scout.repositories JOIN scout.sightings ON id = repository_id`)
}

func TestEnrichment(t *testing.T) {
	paths := []string{"README.md", "readme.rst", "docs/Readme.md", ".github/README.md", "README", "src/README.md"}
	r := newRig(t, len(paths), func(i int, repo *world.Repository) {
		repo.Stars, repo.Files = i, map[string]string{paths[i]: "pip install it"}
		repo.Labels, repo.Topics, repo.Languages = nil, nil, nil
		if i == 0 {
			for n := range 230 {
				repo.Labels = append(repo.Labels, &world.Label{Name: fmt.Sprint("label ", n)})
			}
			repo.Topics, repo.Languages = []string{"cli"}, []world.Language{{Name: "Go", Bytes: 70}}
			repo.Totals = &world.Totals{OpenIssues: 1, ClosedIssues: 2, OpenPulls: 4, MergedPulls: 8, Commits: 16}
		}
		if i == 5 {
			repo.Head = nil
		}
	})
	r.crawl()
	r.expectRows("[[README.md 0.2] [readme.rst 0.2] [docs/Readme.md 0.2] [.github/README.md 0.2] [README 0.2] [<nil> 0]]",
		"SELECT readme_path, readme_score FROM scout.repositories ORDER BY stars")
	r.expectRows("[[230 [cli] [Go] [70] 1 3 4 12 16]]",
		"SELECT list_unique(labels)::INT, topics, languages, language_bytes, open_issues, issues, open_pull_requests, pull_requests, commits FROM scout.repositories WHERE stars = 0")
	r.expectRows("[[[] [] [] [] 0]]", "SELECT labels, topics, languages, language_bytes, commits FROM scout.repositories WHERE stars = 5")
}

func TestContributors(t *testing.T) {
	const counts = "SELECT contributors FROM scout.repositories ORDER BY stars"
	r := newRig(t, 4, func(i int, repo *world.Repository) {
		repo.Stars, repo.Contributors, repo.TooLarge = i, i*i, i == 3
	})
	r.request.NoContributors = false
	expect(r, "errors", r.crawl().Errors, 0)
	r.expectRows("[[0] [1] [4] [<nil>]]", counts)
	r.crawl()
	expect(r, "calls when nothing changed", r.hub.Stats().RESTCalls, 0)

	r.hub.SetFaults(fakehub.Faults{RESTForbidden: true})
	r.request.ForceRefresh = true
	expect(r, "errors", r.crawl().Errors, 4)
	r.expectRows("[[0] [1] [4] [<nil>]]", counts)
	expect(r, "found after a crawl with errors", r.crawl().Found, 4)
}

func TestPoll(t *testing.T) {
	for name, rest := range map[string]bool{"GraphQL": false, "REST": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 4, func(_ int, repo *world.Repository) { repo.Totals = &world.Totals{OpenIssues: 2, OpenPulls: 5} })
			r.crawl()
			for range 2 {
				r.hub.Advance(time.Hour)
				expect(r, "half", r.poll(PollRequest{Limit: 2, REST: rest}), Tally{Found: 2, Skipped: 2, Snapshots: 2})
			}
			r.expectRows("[[2] [2] [2] [2]]", "SELECT count(*) FROM scout.repo_snapshots GROUP BY repository_id")
			r.hub.Edit(func(w *world.World) {
				r.repos[0].Stars, r.repos[0].Totals.OpenIssues = 77777, 3
				w.RenameRepository(r.repos[1], "renamed")
				w.DeleteRepository(r.repos[2])
			})
			expect(r, "all", r.poll(PollRequest{Limit: 9, REST: rest}), Tally{Found: 3, Refreshed: 2, Skipped: 1, Snapshots: 3, Gone: 1})
			r.expectRows(map[bool]string{false: "[[77777 3 1 1]]", true: "[[77777 2 1 1]]"}[rest],
				"SELECT max(stars), max(open_issues), count(gone_at), count(*) FILTER (name LIKE '%/renamed') FROM scout.repositories")
			r.poll(PollRequest{Limit: 9, REST: rest})
			expect(r, "calls when nothing changed", r.hub.Stats().RESTCalls, 0)
		})
	}
}

func TestRepeatedPollStoresTheLastRound(t *testing.T) {
	r := newRig(t, 30, nil)
	r.crawl()
	days := 0
	r.poll(PollRequest{Limit: 30, Again: func() bool {
		r.hub.Edit(sample.PassDay)
		days++
		return days < 4
	}})
	r.expectRows("[[150 30 true]]", `SELECT count(*), count(*) FILTER (r.stars = s.stars AND taken_at = checked_at AND day(checked_at) = 5), bool_or(r.stars > s.stars)
		FROM scout.repositories r JOIN scout.repo_snapshots s ON id = repository_id`)
}

func TestImportedRowsTakeGitHubsIDs(t *testing.T) {
	r := newRig(t, 2, nil)
	imported := func(id, name string) {
		r.exec(fmt.Sprintf(`INSERT INTO scout.repositories (id, name, scraped_at, is_imported) VALUES ('%s', upper('%s'), '2025-01-01', true);
			INSERT INTO scout.repo_snapshots VALUES ('%[1]s', '2025-01-0' || right('%[1]s', 1), 1, 1, 1)`, id, name))
	}
	const history = `SELECT count(*), count(*) FILTER (is_imported OR year(scraped_at) > 2025),
		(SELECT count(*) FROM scout.repo_snapshots WHERE year(taken_at) = 2025 AND repository_id IN (SELECT id FROM scout.repositories)) FROM scout.repositories`
	imported("old-1", r.repos[0].FullName())
	r.hub.Edit(func(w *world.World) { w.RenameRepository(r.repos[0], "renamed") })
	imported("old-2", r.repos[0].FullName())
	r.poll(PollRequest{Limit: 9})
	r.expectRows("[[1 0 2]]", history)
	imported("old-3", r.repos[1].FullName())
	expect(r, "new", r.crawl().New, 0)
	r.expectRows("[[2 0 3]]", history)
}
