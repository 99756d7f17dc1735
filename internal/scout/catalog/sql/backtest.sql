-- Each repository that can be judged at the cutoff: its three guesses, and the stars a second that it went on to gain.
WITH starts AS (
    SELECT repository_id AS id, max(taken_at) AS start_at, arg_max(stars, taken_at) AS start_stars
    FROM scout.repo_snapshots WHERE taken_at <= {cutoff} AND stars IS NOT NULL GROUP BY ALL
), past AS (
    -- Contributors and READMEs have no history, and today's would give the outcome away.
    SELECT * REPLACE (NULL::BIGINT AS contributors, NULL::DOUBLE AS readme_score) FROM ({repositories}) SEMI JOIN starts USING (id)
), outcomes AS (
    -- The end is the snapshot nearest to 30 days after the start. A rate lets uneven gaps compare.
    SELECT DISTINCT ON (id) id, (stars - start_stars) / (epoch(taken_at) - epoch(start_at)) AS outcome
    FROM starts JOIN scout.repo_snapshots ON repository_id = id
    WHERE stars IS NOT NULL AND taken_at > {cutoff} AND taken_at <= {last_read}
        AND taken_at BETWEEN start_at + INTERVAL 20 DAY AND start_at + INTERVAL 45 DAY
    ORDER BY id, abs(epoch(taken_at) - epoch(start_at + INTERVAL 30 DAY)), taken_at, stars
)
SELECT score, forecast_stars AS forecast, stars_gained::DOUBLE AS gained, outcome
FROM outcomes JOIN ({scores}) USING (id) JOIN ({growth}) USING (id)
WHERE forecast_stars IS NOT NULL AND stars_gained IS NOT NULL
