-- Each repository that is not gone, with its tiers, the inputs of its score and the five factors, each from 0 to 1.
-- Those of unknown age are compared with each other, and get nothing for velocity or recency.
WITH inputs AS (
    SELECT id, {age_days} AS age_days,
        CASE WHEN age_days < 180 THEN 0 WHEN age_days <= 730 THEN 1 WHEN age_days > 730 THEN 2 ELSE 3 END::TINYINT AS age_rank,
        CASE WHEN coalesce(stars, 0) < 100 THEN 0 WHEN stars <= 1000 THEN 1 ELSE 2 END::TINYINT AS maturity_rank,
        coalesce(stars, 0) / age_days AS stars_per_day,
        ln(1 + greatest(0, coalesce(forks, 0) + coalesce(open_issues, 0) + coalesce(contributors, 0))) AS log_activity,
        gain / days AS stars_gained_per_day,
        coalesce(readme_score, 0) AS readme
    FROM ({repositories}) LEFT JOIN ({recent}) USING (id) WHERE gone_at IS NULL
), cohorts AS (
    SELECT age_rank, maturity_rank, count(*) AS cohort_size FROM inputs GROUP BY ALL
)
SELECT id, ['Emerging', 'Growing', 'Established'][age_rank + 1] AS age_tier, ['Seed', 'Traction', 'Scale'][maturity_rank + 1] AS maturity_tier,
    cohort_size, age_days, stars_per_day, log_activity, stars_gained_per_day,
    if(age_days IS NULL, 0, {velocity}) AS velocity,
    if(age_days IS NULL, 0, exp(-greatest(0, age_days - 90) / 90)) AS recency,
    {activity} AS activity,
    {momentum} AS momentum,
    readme
FROM inputs JOIN cohorts USING (age_rank, maturity_rank)
