package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// scoresSQL selects id, score, the tiers and the factors of each repository that is not gone.
func (m Moment) scoresSQL(weights config.Weights) string {
	return m.scoresAmongSQL(m.repositoriesSQL(), weights)
}

// scoresAmongSQL is scoresSQL for the rows of a query that has the columns of scout.repositories.
func (m Moment) scoresAmongSQL(repositories string, weights config.Weights) string {
	factors := m.fill("factors", "{repositories}", repositories, "{recent}", m.momentumSQL("scout.repositories"),
		"{velocity}", percentile("stars_per_day"), "{activity}", percentile("log_activity"), "{momentum}", percentile("coalesce(stars_gained_per_day, 0)"))
	return "SELECT *, " + scoreSQL(weights) + " AS score FROM (" + factors + ")"
}

// percentile is (mean rank - 1) / (n - 1) within the cohort, where ties run from rank() to cume_dist() × n.
func percentile(value string) string {
	over := "OVER (PARTITION BY age_rank, maturity_rank ORDER BY " + value + ")"
	return fmt.Sprintf("coalesce(((rank() %s + round(cume_dist() %[1]s * cohort_size)) / 2 - 1) / nullif(cohort_size - 1, 0), 0.5)", over)
}

func scoreSQL(w config.Weights) string {
	return fmt.Sprintf("least(100, 100 * (%g * velocity + %g * recency + %g * activity + %g * momentum + %g * readme) / %g)",
		w.Velocity, w.Recency, w.Activity, w.Momentum, w.Readme, w.Sum())
}

// Score gives every repository its tiers and potential score, and says how many it scored.
// One that is gone keeps its last score. Scoring does not change when a refresh is due.
func Score(ctx context.Context, w *warehouse.Warehouse, weights config.Weights, now time.Time) (scored int, err error) {
	return ScoreAt(ctx, w, weights, Moment{Now: now})
}

// ScoreAt is Score at any moment. A repository that was created after it keeps its last score.
func ScoreAt(ctx context.Context, w *warehouse.Warehouse, weights config.Weights, at Moment) (scored int, err error) {
	if err := mustExist(ctx, w); err != nil {
		return 0, err
	}
	err = w.Write(ctx, func(lease *warehouse.Lease) error {
		// Staged, because an UPDATE straight from the window query is many times slower.
		_, err := lease.Exec(ctx, "CREATE TEMP TABLE scores AS SELECT id, age_tier, maturity_tier, score FROM ("+at.scoresSQL(weights)+")")
		if err != nil {
			return err
		}
		rows, err := lease.Exec(ctx, `UPDATE scout.repositories SET potential_score = 0 WHERE gone_at IS NOT NULL AND potential_score IS NULL;
			UPDATE scout.repositories r SET potential_score = score, age_tier = s.age_tier, maturity_tier = s.maturity_tier FROM scores s WHERE s.id = r.id`)
		scored = int(rows)
		return err
	})
	return scored, err
}

// Explanation is how one repository's score comes about.
type Explanation struct {
	AgeTier, MaturityTier string
	CohortSize            int
	Score                 float64
	Factors               []Factor
}

// Factor is one part of a score: Points is 100 × Weight × Value.
type Factor struct {
	Name string
	// Measure says what Input counts.
	Measure string
	// Input is a table's cell: a float64, or nil if it is unknown.
	Input                 any
	Value, Weight, Points float64
}

type factorsRow struct {
	AgeTier      string  `db:"age_tier"`
	MaturityTier string  `db:"maturity_tier"`
	CohortSize   int     `db:"cohort_size"`
	AgeDays      any     `db:"age_days"`
	StarsPerDay  any     `db:"stars_per_day"`
	LogActivity  float64 `db:"log_activity"`
	Gain         any     `db:"stars_gained_per_day"`
	Velocity     float64 `db:"velocity"`
	Recency      float64 `db:"recency"`
	Activity     float64 `db:"activity"`
	Momentum     float64 `db:"momentum"`
	Readme       float64 `db:"readme"`
	Score        float64 `db:"score"`
}

// Explain works out the score that Score would give the repository named owner/name, and stores nothing.
func Explain(ctx context.Context, w *warehouse.Warehouse, name string, weights config.Weights, at Moment) (*Explanation, error) {
	var rows []factorsRow
	err := w.Read(ctx, func(lease *warehouse.Lease) error {
		id, err := idOf(ctx, lease, name)
		if err != nil {
			return err
		}
		rows, err = warehouse.Select[factorsRow](ctx, lease,
			"SELECT * EXCLUDE (id) REPLACE (coalesce(age_tier, 'Undated') AS age_tier, age_days::DOUBLE AS age_days) FROM ("+at.scoresSQL(weights)+") WHERE id = ?", id)
		if err != nil || len(rows) > 0 {
			return err
		}
		existing, err := count(ctx, lease, "("+at.repositoriesSQL()+") WHERE id = ?", id)
		if err == nil && existing == 0 {
			return usage.Errorf("%.140q was created after %s: give a later --as-of", name, at.AsOf.UTC().Format(time.RFC3339))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, usage.Errorf("%.140q is gone from GitHub, so it is not scored: `hubtally scout search --gone` shows its last score", name)
	}
	r := rows[0]
	factor := func(name, measure string, input any, value, weight float64) Factor {
		return Factor{name, measure, input, value, weight / weights.Sum(), 100 * value * weight / weights.Sum()}
	}
	return &Explanation{r.AgeTier, r.MaturityTier, r.CohortSize, r.Score, []Factor{
		factor("velocity", "stars per day of age", r.StarsPerDay, r.Velocity, weights.Velocity),
		factor("recency", "days of age", r.AgeDays, r.Recency, weights.Recency),
		factor("activity", "ln(1 + forks + open issues + contributors)", r.LogActivity, r.Activity, weights.Activity),
		factor("momentum", "stars gained per day", r.Gain, r.Momentum, weights.Momentum),
		factor("readme", "README score", r.Readme, r.Readme, weights.Readme),
	}}, nil
}
