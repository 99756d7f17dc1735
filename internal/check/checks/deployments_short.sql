-- title: Repositories hold fewer deployments than GitHub counts
-- severity: warning
-- kind: collection
-- remedy: run `hubtally verify --repair`
-- One may be deleted on GitHub between the count and its page of the list, so this is no error.
SELECT repository.name AS subject, repository.id AS repository_id,
  concat(coalesce(stored.total, 0), ' of ', mark.total, ' deployments are stored') AS detail
FROM sync_marks mark
JOIN checked_repositories repository ON repository.id = mark.repository_id AND repository.gone_at IS NULL
LEFT JOIN (SELECT repository_id, count(*) AS total FROM deployments GROUP BY ALL) stored ON stored.repository_id = repository.id
WHERE mark.stream = 'deployments' AND mark.resume_from IS NULL AND mark.resume_cursor IS NULL AND coalesce(stored.total, 0) < mark.total
  AND NOT EXISTS (FROM gaps WHERE gaps.repository_id = repository.id AND gaps.stream IN ('deployments', 'all'))
