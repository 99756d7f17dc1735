-- The span that holds for every covered repository: the latest start and the earliest end.
SELECT stream,
  count(*) || ' of ' || (SELECT count(*) FROM repositories WHERE gone_at IS NULL) AS repositories,
  coalesce('since ' || strftime(max(covered_from), '%Y-%m-%d'), 'all') AS history,
  min(covered_to) AS stalest
FROM coverage c JOIN repositories r ON r.id = c.repository_id
WHERE r.gone_at IS NULL GROUP BY stream ORDER BY stream
