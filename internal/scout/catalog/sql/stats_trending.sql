-- A gain over more than 7 days is cut down to 7. Two weeks without a snapshot end a trend.
SELECT name, round(gain * least(1, 7 / days))::BIGINT AS stars_gained, stars, days AS days_measured
FROM picked JOIN ({recent}) USING (id)
WHERE stars_gained > 0 AND id IN (SELECT repository_id FROM scout.repo_snapshots WHERE taken_at BETWEEN {now} - INTERVAL 14 DAY AND {cutoff})
ORDER BY stars_gained DESC, name LIMIT 10
