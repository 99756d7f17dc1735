// Package catalog works offline on the repositories that crawls have stored.
package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// factorsSQL gives each repository that is not gone with its tiers, the inputs of its score and the
// five factors, each from 0 to 1. $1 is now.
var factorsSQL = `
WITH recent AS (
	SELECT repository_id AS id, (arg_max(stars, taken_at) - arg_min(stars, taken_at)) / nullif((epoch(max(taken_at)) - epoch(min(taken_at))) / 86400, 0) AS gain
	FROM scout.repo_snapshots JOIN (SELECT repository_id, max(taken_at) AS newest FROM scout.repo_snapshots GROUP BY ALL) USING (repository_id)
	WHERE taken_at >= newest - INTERVAL 7 DAY GROUP BY ALL
), inputs AS (
	SELECT id, greatest(1, coalesce((epoch_ms($1::TIMESTAMP) - epoch_ms(created_at)) // 86400000, 1)) AS age_days,
		CASE WHEN age_days < 180 THEN 0 WHEN age_days <= 730 THEN 1 ELSE 2 END::TINYINT AS age_rank,
		CASE WHEN coalesce(stars, 0) < 100 THEN 0 WHEN stars <= 1000 THEN 1 ELSE 2 END::TINYINT AS maturity_rank,
		coalesce(stars, 0) / age_days AS stars_per_day,
		ln(1 + greatest(0, coalesce(forks, 0) + coalesce(open_issues, 0) + coalesce(contributors, 0))) AS log_activity,
		coalesce(gain, 0) AS stars_gained_per_day,
		coalesce(readme_score, 0) AS readme
	FROM scout.repositories LEFT JOIN recent USING (id) WHERE gone_at IS NULL
), cohorts AS (
	SELECT age_rank, maturity_rank, count(*) AS cohort_size FROM inputs GROUP BY ALL
)
SELECT id, ['Emerging', 'Growing', 'Established'][age_rank + 1] AS age_tier, ['Seed', 'Traction', 'Scale'][maturity_rank + 1] AS maturity_tier,
	cohort_size, age_days, stars_per_day, log_activity, stars_gained_per_day,
	` + percentile("stars_per_day") + ` AS velocity,
	exp(-greatest(0, age_days - 90) / 90) AS recency,
	` + percentile("log_activity") + ` AS activity,
	` + percentile("stars_gained_per_day") + ` AS momentum,
	readme
FROM inputs JOIN cohorts USING (age_rank, maturity_rank)`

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
	if err := mustExist(ctx, w); err != nil {
		return 0, err
	}
	err = w.Write(ctx, func(lease *warehouse.Lease) error {
		// Staged, because an UPDATE straight from the window query is many times slower.
		_, err := lease.Exec(ctx, "CREATE TEMP TABLE scores AS SELECT id, age_tier, maturity_tier, "+scoreSQL(weights)+" AS score FROM ("+factorsSQL+")", now)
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
