package catalog

import (
	"fmt"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

func TestTierBoundariesAndCohortsOfOne(t *testing.T) {
	w := filled(t, `INSERT INTO scout.repositories (id, name, stars, created_at) VALUES ('a', 'o/a', 99, ago(179.9)), ('b', 'o/b', 100, ago(180)),
		('c', 'o/c', 1001, ago(730.9)), ('d', 'o/d', 1000, ago(731)), ('e', 'o/e', 100, ago(90)), ('f', 'o/f', 5000, ago(0))`)
	_, err := Score(t.Context(), w, usualWeights, now)
	must(t, err)
	// Alone, the three percentiles give 35, and recency adds 20 × exp(−(age − 90) / 90).
	holds(t, w, "SELECT age_tier, maturity_tier, round(potential_score, 2) FROM scout.repositories ORDER BY id",
		"[[Emerging Seed 42.44] [Growing Traction 42.36] [Growing Scale 35.02] [Established Traction 35.02] [Emerging Traction 55] [Emerging Scale 55]]")
}

func TestTiesMomentumAndWeights(t *testing.T) {
	w := filled(t, `INSERT INTO scout.repositories (id, name, stars, forks, readme_score, created_at, gone_at) VALUES ('a', 'o/a', 10, 3, 1, ago(10), NULL),
			('b', 'o/b', 10, 2, 0.4, ago(10), NULL), ('c', 'o/c', 50, 1, 0, ago(10), NULL), ('gone', 'o/gone', 90, 9, 1, ago(10), ago(1));
		INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) VALUES
			('a', ago(8.5), 0), ('a', ago(8), 3), ('a', ago(1), 10), ('b', ago(2), 6), ('b', ago(0), 10), ('c', ago(0), 50)`)
	for weights, want := range map[config.Weights]string{
		{Velocity: 1}: "[[25] [25] [100] [0]]", {Momentum: 2}: "[[50] [100] [0] [0]]", {Activity: 1, Readme: 3}: "[[100] [42.5] [0] [0]]",
		usualWeights: "[[66.25] [57.75] [55] [0]]",
	} {
		_, err := Score(t.Context(), w, weights, now)
		must(t, err)
		holds(t, w, "SELECT round(potential_score, 6) FROM scout.repositories ORDER BY id", want)
	}
	e, err := Explain(t.Context(), w, "O/A", usualWeights, Moment{Now: now})
	must(t, err)
	same(t, fmt.Sprintf("%d %.2f %v", e.CohortSize, e.Score, e.Factors[3]), "3 66.25 {momentum stars gained per day 1 0.5 0.15 7.5}")
	profile, err := Show(t.Context(), w, "o/b", Filter{Moment: Moment{Now: now}, Weights: usualWeights})
	must(t, err)
	same(t, profile.History.Only("taken_at", "stars").Rows, "[[2026-05-30 00:00:00 +0000 UTC 6] [2026-06-01 00:00:00 +0000 UTC 10]]")
}
