-- The snapshots of the repositories whose history is not stale, each with the days and the stars from it to the latest.
SELECT id, created_at, latest_stars, (epoch_ms(latest_at) - epoch_ms(taken_at)) / 86400000 AS days, latest_stars - stars AS gain
FROM scout.repo_snapshots JOIN (
    SELECT id, any_value(r.created_at) AS created_at, max(taken_at) AS latest_at, arg_max(s.stars, taken_at) AS latest_stars
    FROM scout.repo_snapshots s JOIN {repositories} r ON id = repository_id
    WHERE taken_at BETWEEN {stale_before} AND {cutoff} AND s.stars IS NOT NULL GROUP BY id
) ON id = repository_id
WHERE taken_at <= latest_at AND stars IS NOT NULL
