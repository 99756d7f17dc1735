-- A run with no end is the one that holds the lock now, or else was killed.
SELECT * REPLACE (coalesce(outcome, CASE WHEN $syncing AND id = max(id) OVER () THEN 'running' ELSE 'interrupted' END) AS outcome)
FROM runs ORDER BY id DESC LIMIT 20
