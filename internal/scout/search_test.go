package scout

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestSplitsDownToSecondsAndStars(t *testing.T) {
	r := newRig(t, 1150, func(i int, repo *world.Repository) {
		if i < 1050 {
			repo.CreatedAt = testNow.AddDate(-1, 0, 0)
		}
	})
	result := r.crawl()
	expect(r, "coverage", [2]int{result.Listed, result.Matches}, [2]int{1150, 1150})
	r.expectRows("[[1150 1150 1150 1150]]", "SELECT count(*), count(DISTINCT id), count(enriched_at), count(potential_score) FROM scout.repositories")
}

func TestShortSlicesAreSplitUnlessCut(t *testing.T) {
	r := newRig(t, 250, nil)
	r.hub.SetFaults(fakehub.Faults{UnstableSearch: true})
	r.request.MaxPages = 1
	result := r.crawl()
	expect(r, "found, slices and cut", [3]int{result.Found, result.Slices, result.Cut}, [3]int{100, 1, 1})
	r.request.MaxPages = 0
	result = r.crawl()
	expect(r, "found and listed", [2]int{result.Found, result.Listed}, [2]int{250, 250})
}

func TestResumesAfterFailedSliceAndInterrupt(t *testing.T) {
	r := newRig(t, 60, func(i int, repo *world.Repository) { repo.Language = []string{"Go", "Rust"}[i%2] })
	var err error
	r.request.Search, err = ParseQuery("language:go language:rust")
	r.must(err)
	r.hub.SetFaults(fakehub.Faults{FailingSearch: "rust"})
	expect(r, "with a failed slice", r.crawl().Tally, Tally{Found: 30, New: 30, Snapshots: 30, Enriched: 30, Errors: 1})

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if strings.Contains(request.Query, "watchers") {
			interrupt()
		}
	}})
	result, err := r.tryCrawl(ctx)
	expect(r, "interrupted", errors.Is(err, context.Canceled), true)
	expect(r, "found by the second run", result.Found, 30)

	r.hub.SetFaults(fakehub.Faults{})
	expect(r, "the third run", r.crawl().Tally, Tally{Enriched: 30})
	r.expectRows("[[incomplete 0] [interrupted 0] [complete 0]]", "SELECT outcome, (SELECT count(*) FROM scout.done_slices) FROM scout.crawl_runs ORDER BY id")
}

func TestShardsAreDisjointAndComplete(t *testing.T) {
	r := newRig(t, 30, func(i int, repo *world.Repository) {
		// Either side of the edges between blocks, and before the first.
		repo.CreatedAt = time.Unix((testNow.Unix()/shardBlock-int64(i/2*80))*shardBlock-int64(i%2), 0).UTC()
	})
	found := 0
	for index := range 2 {
		r.request.Shard = config.Shard{Index: index + 1, Count: 2}
		result := r.crawl()
		expect(r, "a shard has some, all new", result.Found > 0 && result.New == result.Found, true)
		found += result.Found
	}
	expect(r, "found", found, 30)
}
