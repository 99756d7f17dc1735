-- Each repository that is not gone, with its tiers, the inputs of its score and the five factors, each from 0 to 1.
-- $1 is now. score.go fills in the percentiles of stars_per_day, log_activity and stars_gained_per_day, in that order.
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
    %s AS velocity,
    exp(-greatest(0, age_days - 90) / 90) AS recency,
    %s AS activity,
    %s AS momentum,
    readme
FROM inputs JOIN cohorts USING (age_rank, maturity_rank)
