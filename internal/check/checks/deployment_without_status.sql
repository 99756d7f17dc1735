-- title: Deployments have ended, but have no status
-- severity: warning
-- kind: collection
-- remedy: run `hubtally verify --repair`, which restores the statuses that GitHub still has
-- GitHub keeps a deployment's newest status for ever.
SELECT repository.name AS subject, repository.id AS repository_id, concat('ended deployments with no status: ', count(*)) AS detail
FROM deployments deployment
JOIN checked_repositories repository ON repository.id = deployment.repository_id
WHERE deployment.state IN ('ACTIVE', 'SUCCESS', 'INACTIVE', 'FAILURE', 'ERROR')
  AND NOT EXISTS (FROM deployment_statuses WHERE deployment_id = deployment.id)
  AND NOT EXISTS (FROM gaps WHERE gaps.repository_id = repository.id AND gaps.stream = 'deployments')
GROUP BY repository.id, repository.name
