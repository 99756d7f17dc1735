-- This follows ends.sql.
SELECT i.item, i.title, b.item, b.title, started_at, hours_between(least(started_at, $now), if(started_at IS NULL, NULL, $now)) / 24, i.url, b.url
FROM held JOIN ends i ON i.id = item_id JOIN ends b ON b.id = target_id
WHERE i.is_wanted AND i.closed_at IS NULL AND b.closed_at IS NULL
ORDER BY started_at NULLS LAST, i.repository, i.number, b.item
