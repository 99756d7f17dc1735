package catalog

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

func rounded(correlation *float64) string {
	if correlation == nil {
		return "none"
	}
	return fmt.Sprintf("%.3f", *correlation)
}

func TestSpearmanSharesTiedRanks(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4, which gives 4.5 / √(4.5 × 5).
	same(t, rounded(spearman([]float64{0, 7, 7, 900}, []float64{1, 3, 2, 4})), "0.949")
	same(t, rounded(spearman([]float64{5, 5, 5}, []float64{1, 2, 3})), "none")
}

func TestBacktestSeesNothingAfterItsDate(t *testing.T) {
	// Until 40 days ago the order is a, b, c by every guess. Then it turns round, as do all of today's counts.
	// b is polled late, and gains most in all but not by the day. c goes afterwards. The last two cannot be judged.
	w := filled(t, `INSERT INTO scout.repositories (id, name, stars, forks, contributors, readme_score, created_at, gone_at) VALUES
			('a', 'o/a', 310, 0, 0, 0, ago(400), NULL), ('b', 'o/b', 550, 50, 50, 0.6, ago(400), NULL), ('c', 'o/c', 900, 900, 900, 1, ago(400), ago(1)),
			('new', 'o/new', 9, 0, 0, 0, ago(400), NULL), ('stale', 'o/stale', 9, 0, 0, 0, ago(400), NULL);
		INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars, forks) VALUES
			('a', ago(60), 100, 3), ('a', ago(40), 300, 3), ('a', ago(10), 310, 0),
			('b', ago(61), 100, 2), ('b', ago(41), 200, 2), ('b', ago(0), 550, 50),
			('c', ago(62), 100, 1), ('c', ago(42), 110, 1), ('c', ago(12), 410, 900),
			('new', ago(40), 1, 0), ('new', ago(10), 9, 0), ('stale', ago(90), 1, 0), ('stale', ago(80), 2, 0), ('stale', ago(10), 9, 0)`)
	for _, weights := range []config.Weights{usualWeights, {Activity: 1, Readme: 9}} {
		trials, err := Backtest(t.Context(), w, weights, now, 6)
		must(t, err)
		same(t, len(trials), "1")
		got := trials[0]
		same(t, []any{got.Date.Format("2006-01-02"), got.Repositories, rounded(got.Score), rounded(got.Forecast), rounded(got.Gained)},
			"[2026-04-22 3 -1.000 -1.000 -1.000]")
	}
	if _, err := Backtest(t.Context(), w, usualWeights, now.AddDate(0, 0, -15), 6); !errors.Is(err, errShortHistory) {
		t.Errorf("before the outcomes were known, got %v", err)
	}
}

func TestBacktestTakesTheNewestDatesAMonthApart(t *testing.T) {
	w := filled(t, `INSERT INTO scout.repositories (id, name, stars, created_at) SELECT n, 'o/' || n, 1, ago(400) FROM range(1, 5) t(n);
		INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) SELECT n, ago(d), n * (200 - d) FROM range(1, 5) t(n), range(0, 150, 7) u(d)`)
	trials, err := Backtest(t.Context(), w, usualWeights, now, 2)
	must(t, err)
	var got []string
	for _, trial := range trials {
		got = append(got, trial.Date.Format("01-02 ")+rounded(trial.Forecast))
	}
	same(t, got, "[03-30 1.000 04-27 1.000]")
}
