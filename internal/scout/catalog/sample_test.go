package catalog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// The stored tier is wrong on purpose.
const twentyRepositories = `INSERT INTO scout.repositories (id, name, stars, primary_language, maturity_tier, potential_score)
	SELECT i, 'Acme/R' || i, i * 100, CASE WHEN i < 5 THEN 'Go' WHEN i < 10 THEN 'go' WHEN i < 17 THEN 'Rust' END, 'Seed', random()
	FROM range(20) t(i) ORDER BY random();`

// The draws were worked out apart from this code, by the manual's method. Papers cite them, so they never change.
func TestASeedAlwaysDrawsTheSame(t *testing.T) {
	w := filled(t, twentyRepositories)
	for _, c := range []struct {
		sample Sample
		want   string
	}{
		{Sample{5, "1", ""}, "[6 9 10 15 19] []"},
		{Sample{5, "2", ""}, "[3 6 7 13 15] []"},
		{Sample{5, "2", "language"}, "[6 7 13 15 19] [{go 10 2} {rust 7 2} {(none) 3 1}]"},
		{Sample{10, "2", "language"}, "[0 1 3 6 7 11 13 15 16 19] [{go 10 5} {rust 7 4} {(none) 3 1}]"},
		{Sample{10, "otter", "language"}, "[3 5 7 8 9 10 11 12 13 19] [{go 10 5} {rust 7 4} {(none) 3 1}]"},
		{Sample{8, "3", "tier"}, "[1 5 6 10 12 14 16 19] [{traction 10 4} {scale 9 4} {seed 1 0}]"},
		{Sample{21, "1", ""}, "[0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19] []"},
	} {
		drawing, err := Draw(t.Context(), w, Filter{Limit: 1}, c.sample)
		must(t, err)
		var numbers []int
		for _, id := range drawing.IDs {
			number, err := strconv.Atoi(id)
			must(t, err)
			numbers = append(numbers, number)
		}
		slices.Sort(numbers)
		same(t, fmt.Sprint(numbers, drawing.Strata), c.want)
	}
}

func TestStrataGetTheirShareAndTheTotalIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		candidates := make([]candidate, random.IntN(80))
		for i := range candidates {
			candidates[i] = candidate{ID: strconv.Itoa(i), Name: strconv.Itoa(i), Language: strconv.Itoa(random.IntN(1 + random.IntN(12)))}
		}
		sample := Sample{Size: 1 + random.IntN(90), Seed: "1", Stratify: "language"}
		drawing, size := sample.draw(candidates), min(sample.Size, len(candidates))
		same(t, len(drawing.IDs), strconv.Itoa(size))
		for _, s := range drawing.Strata {
			if share := float64(size*s.Matches) / float64(len(candidates)); float64(s.Drawn) <= share-1 || float64(s.Drawn) >= share+1 {
				t.Fatalf("%+v, with a share of %g", s, share)
			}
		}
	}
}

func TestOriginSaysWhatMayBeMissing(t *testing.T) {
	w := filled(t, twentyRepositories+`
		INSERT INTO scout.sightings (repository_id, query) VALUES (0, 'cleaned'), (0, 'healed'), (1, 'imported'), (2, 'killed'), (3, 'shard'), (4, 'short');
		INSERT INTO scout.crawl_runs (id, query, shard, outcome, matches, found) VALUES (1, 'healed', NULL, 'failed', 9, 1),
			(2, 'healed', NULL, 'complete', 1, 1), (3, 'killed', NULL, NULL, NULL, NULL), (4, 'shard', '1/2', 'complete', 1, 1),
			(5, 'short', NULL, 'complete', 9, 4), (6, 'unrelated', NULL, 'failed', 9, 0), (7, 'cleaned', NULL, 'complete', 9, 9)`)
	origin, err := Trace(t.Context(), w, Filter{})
	must(t, err)
	same(t, origin.NamesSHA256, "f8199e0cc3e22da326246973a818078719626c3a7bde8890ebd385088e8dc225")
	same(t, origin.Caveats(), `[repositories may be missing for the query "cleaned": of the 9 that its last crawl found, only 1 are still stored `+
		`repositories may be missing for the query "imported": this warehouse has no record of its crawl `+
		`repositories may be missing for the query "killed": its last crawl did not complete `+
		`repositories may be missing for the query "shard": its last crawl read only the shard 1/2 `+
		`repositories may be missing for the query "short": its last crawl found 4 of GitHub's 9 matches `+
		`no query is known for 15 of the 20 matches, which were imported]`)
}
