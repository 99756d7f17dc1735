-- title: Repositories hold fewer items than GitHub counts
-- severity: warning
-- kind: collection
-- remedy: run `hubtally verify --repair`; GitHub also counts items that it hides, such as spam
-- The count and the list are read at different moments, so this is no error.
WITH stored AS (SELECT repository_id, stream, count(*) AS total FROM checked_items GROUP BY ALL)
SELECT repository.name AS subject, repository.id AS repository_id,
  concat(coalesce(stored.total, 0), ' of ', mark.total, if(stream = 'pulls', ' pull requests', ' issues'), ' are stored') AS detail
FROM sync_marks mark
JOIN coverage USING (repository_id, stream)
LEFT JOIN stored USING (repository_id, stream)
JOIN checked_repositories repository ON repository.id = mark.repository_id
WHERE stream IN ('pulls', 'issues') AND coverage.covered_from IS NULL AND repository.gone_at IS NULL
  AND coalesce(stored.total, 0) < mark.total
  AND NOT EXISTS (FROM gaps WHERE gaps.repository_id = repository.id AND gaps.stream IN (mark.stream, 'all') AND gaps.is_retryable)
