package catalog

import (
	"context"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Statistics describes the repositories that a filter picks.
type Statistics struct {
	Repositories                                  int
	Languages, Topics, Velocity, Scores, Trending *table.Table
}

const (
	languagesSQL = `SELECT primary_language AS language, count(*) AS repositories, sum(stars)::BIGINT AS stars, avg(potential_score) AS mean_score
		FROM picked WHERE language IS NOT NULL GROUP BY ALL ORDER BY repositories DESC, language LIMIT 15`
	topicsSQL = `SELECT topic, count(*) AS repositories, count(*) FILTER (age_tier = 'Emerging') AS emerging, count(*) FILTER (age_tier = 'Growing') AS growing,
			count(*) FILTER (age_tier = 'Established') AS established, avg(potential_score) AS mean_score
		FROM (SELECT unnest(topics) AS topic, age_tier, potential_score FROM picked) GROUP BY ALL ORDER BY repositories DESC, topic LIMIT 15`
	velocitySQL = `SELECT quantile_cont(v, 0.5) AS p50, quantile_cont(v, 0.9) AS p90, quantile_cont(v, 0.99) AS p99
		FROM (SELECT stars / greatest(1, (epoch_ms(now) - epoch_ms(created_at)) // 86400000) AS v FROM picked WHERE created_at IS NOT NULL)`
	scoresSQL = `SELECT low AS score_from, low + 10 AS score_to, count(bucket) AS repositories FROM range(0, 100, 10) t(low)
		LEFT JOIN (SELECT least(90, floor(potential_score / 10) * 10) AS bucket FROM picked WHERE potential_score IS NOT NULL) ON bucket = low GROUP BY ALL ORDER BY 1`
	trendingSQL = `SELECT name, arg_max(s.stars, taken_at) - arg_min(s.stars, taken_at) AS stars_gained, arg_max(s.stars, taken_at) AS stars
		FROM picked JOIN scout.repo_snapshots s ON repository_id = id WHERE taken_at BETWEEN now - INTERVAL 7 DAY AND now
		GROUP BY id, name HAVING stars_gained > 0 ORDER BY stars_gained DESC, name LIMIT 10`
)

// Stats sums up a filter's matches. Its sort, limit and offset play no part.
func Stats(ctx context.Context, w *warehouse.Warehouse, f Filter, now time.Time) (*Statistics, error) {
	where, err := f.where()
	if err != nil {
		return nil, err
	}
	s, from := &Statistics{}, "scout.repositories WHERE "+where.sql()
	with, args := "WITH picked AS (SELECT *, ?::TIMESTAMP AS now FROM "+from+") ", append([]any{now}, where.args...)
	return s, w.Read(ctx, func(lease *warehouse.Lease) error {
		for query, result := range map[string]**table.Table{
			languagesSQL: &s.Languages, topicsSQL: &s.Topics, velocitySQL: &s.Velocity, scoresSQL: &s.Scores, trendingSQL: &s.Trending,
		} {
			*result, err = lease.Table(ctx, with+query, args...)
			if err != nil {
				return err
			}
		}
		s.Repositories, err = count(ctx, lease, from, where.args...)
		return err
	})
}
