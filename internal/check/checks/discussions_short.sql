-- title: Repositories hold fewer discussions than their last sync left
-- severity: warning
-- kind: collection
-- remedy: run `hubtally verify --repair`
-- A sync that is stopped after it deleted one leaves its mark behind, so this is no error.
SELECT repository.name AS subject, repository.id AS repository_id,
  concat(coalesce(stored.total, 0), ' of ', mark.total - mark.unstored, ' discussions are stored') AS detail
FROM sync_marks mark
JOIN checked_repositories repository ON repository.id = mark.repository_id AND repository.gone_at IS NULL
LEFT JOIN (SELECT repository_id, count(*) AS total FROM discussions GROUP BY ALL) stored ON stored.repository_id = repository.id
WHERE mark.stream = 'discussions' AND coalesce(stored.total, 0) < mark.total - mark.unstored
  AND NOT EXISTS (FROM gaps WHERE gaps.repository_id = repository.id AND gaps.stream IN ('discussions', 'all'))
