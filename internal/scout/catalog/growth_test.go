package catalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// withHistories stores rows of (name, days ago, stars) for repositories that are 910 days old.
func withHistories(t *testing.T, snapshots, more string) *warehouse.Warehouse {
	t.Helper()
	return filled(t, `INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) SELECT id, ago(days), stars FROM (VALUES `+snapshots+`) t(id, days, stars);
		INSERT INTO scout.repositories (id, name, stars, created_at) SELECT repository_id, repository_id, arg_max(stars, taken_at), ago(910) FROM scout.repo_snapshots GROUP BY ALL;`+more)
}

// listed gives some columns of a search, with fractions to four digits.
func listed(t *testing.T, w *warehouse.Warehouse, f Filter, columns ...string) (rows [][]any) {
	t.Helper()
	f.Moment.Now = now
	page, err := Search(t.Context(), w, f)
	must(t, err)
	for _, record := range page.Table.Records() {
		var row []any
		for _, column := range columns {
			cell := record.Get(column)
			if fraction, ok := cell.(float64); ok {
				cell = fmt.Sprintf("%.4g", fraction)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestForecastAndGain(t *testing.T) {
	w := withHistories(t, `('steady', 100, 0), ('steady', 90, 10), ('steady', 29.75, 610), ('steady', 20.5, 810), ('steady', 20, 850), ('steady', 0, 910),
		('burst', 90, 1730), ('burst', 21, 1740), ('burst', 0, 1820), ('falls', 10, 100), ('falls', 0, 91), ('once', 0, 910), ('none', 5, 0), ('none', 0, 0),
		('stale', 400, 0), ('stale', 365, 9000), ('undated', 30, 0), ('undated', 0, 50)`, "UPDATE scout.repositories SET created_at = NULL WHERE id = 'undated'")
	// 30 × 910 / 1000 is 27.3. The lower rates are 100.5 / 21.5, 90.5 / 90.5, 0.5 / 1 and 0.5 / 20.
	same(t, listed(t, w, Filter{Sort: "forecast"}, "name", "forecast_stars", "stars_gained", "days_measured"),
		"[[steady 127.6 300 29.75] [burst 27.3 30 90] [once 13.65 <nil> <nil>] [falls 0.6825 -9 10] [none 0 0 5] [stale <nil> <nil> <nil>] [undated <nil> 50 30]]")
	same(t, listed(t, w, Filter{Sort: "growth", Limit: 2}, "name", "forecast_growth"), "[[steady 0.1402] [burst 0.015]]")
	same(t, listed(t, w, Filter{Sort: "gained", Reverse: true, Limit: 2}, "name"), "[[falls] [none]]")
	same(t, listed(t, w, Filter{Sort: "stars", Limit: 2, Offset: 1, Window: 21 * 24 * time.Hour}, "name", "stars_gained"), "[[burst 80] [once <nil>]]")
}

func TestMomentumOfSparseAndStalePolls(t *testing.T) {
	w := withHistories(t, `('eight', 30, 0), ('eight', 8, 2000), ('eight', 0, 52000), ('second', 7, 2000), ('second', 0, 2700),
		('twice', 10, 2000), ('twice', 0.125, 2500), ('twice', 0, 2500), ('flat', 1, 2000), ('flat', 0, 2000), ('once', 0, 2000),
		('lapsed', 21, 2000), ('lapsed', 20, 2010), ('stale', 366, 2000), ('stale', 365, 90000)`,
		"UPDATE scout.repo_snapshots SET taken_at = taken_at - INTERVAL 1 SECOND WHERE repository_id = 'second' AND stars = 2000")
	for name, want := range map[string]string{"eight": "6250 1", "twice": "50 0.6667", "flat": "0 0.1667", "once": "<nil> 0.1667", "stale": "<nil> 0.1667"} {
		e, err := Explain(t.Context(), w, name, usualWeights, Moment{Now: now})
		must(t, err)
		same(t, fmt.Sprintf("%v %.4g", e.Factors[3].Input, e.Factors[3].Value), want)
	}
	s, err := Stats(t.Context(), w, Filter{Moment: Moment{Now: now}})
	must(t, err)
	same(t, s.Trending.Pick(0, 1).Rows, "[[eight 43750] [second 700] [twice 350]]")
}

func TestAsOfRewinds(t *testing.T) {
	w := withHistories(t, `('early', 20, 10), ('early', 10, 60), ('early', 0, 61), ('late', 20, 10), ('late', 10, 20), ('late', 0, 5000),
		('unseen', 5, 30), ('unseen', 0, 40), ('unborn', 0, 900), ('deleted', 12, 5)`,
		"UPDATE scout.repositories SET created_at = ago(3) WHERE id = 'unborn'; UPDATE scout.repositories SET gone_at = ago(1) WHERE id = 'deleted'")
	weights := config.Weights{Momentum: 1}
	_, err := Score(t.Context(), w, weights, now)
	must(t, err)
	past := Filter{Moment: Moment{AsOf: now.AddDate(0, 0, -10)}, Weights: weights}
	same(t, listed(t, w, past, "name", "stars", "stars_gained", "potential_score", "maturity_tier"),
		"[[early 60 50 100 Seed] [late 20 10 66.67 Seed] [unseen 30 <nil> 16.67 Seed] [deleted 5 <nil> 16.67 Seed]]")
	s, err := Stats(t.Context(), w, past)
	must(t, err)
	same(t, []any{s.Repositories, s.Trending.Rows}, "[4 [[early 35 60 10] [late 7 20 10]]]")
	if _, err := Explain(t.Context(), w, "unborn", weights, past.Moment); !usage.Is(err) {
		t.Errorf("a repository that did not exist gave %v", err)
	}
	past.Ranges = values{"stars": {">50"}}
	same(t, listed(t, w, past, "name"), "[[early]]")
}

func TestAClockThatIsBehindHidesNothing(t *testing.T) {
	same(t, listed(t, withHistories(t, "('a', 1, 10), ('a', -0.25, 30)", ""), Filter{}, "stars", "stars_gained"), "[[30 20]]")
}

func TestUnknownAgeRanksLow(t *testing.T) {
	w := withHistories(t, "('dated', 0, 2000), ('undated', 0, 90000)", "UPDATE scout.repositories SET created_at = NULL WHERE id = 'undated'")
	_, err := Score(t.Context(), w, usualWeights, now)
	must(t, err)
	same(t, listed(t, w, Filter{}, "name", "potential_score", "age_tier"), "[[dated 35 Established] [undated 17.5 <nil>]]")
	e, err := Explain(t.Context(), w, "undated", usualWeights, Moment{Now: now})
	must(t, err)
	same(t, []any{e.AgeTier, e.Factors[0].Input, e.Factors[1].Input}, "[Undated <nil> <nil>]")
}

func TestParseWindow(t *testing.T) {
	for text, want := range map[string]string{"": "720h0m0s", "7": "168h0m0s", "7d": "168h0m0s", "36h": "36h0m0s"} {
		window, err := ParseWindow(text)
		must(t, err)
		same(t, window, want)
	}
	for _, text := range []string{"0", "-7", "1h", "soon", ".", "99999999999"} {
		if _, err := ParseWindow(text); !usage.Is(err) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
