-- The commits that something went out from, or that a side commit leads to, and that are not stored.
-- What is older than the default branch's coverage is left, since it has no stored history to meet.
WITH wanted(repository_id, oid, wanted_at) AS (
  SELECT repository_id, commit_oid, created_at FROM deployments
  WHERE (state IN ('ACTIVE', 'INACTIVE', 'SUCCESS') OR id IN (SELECT deployment_id FROM deployment_statuses WHERE state = 'SUCCESS'))
    AND concat(repository_id, ' ', environment) NOT IN (SELECT unnest(?::VARCHAR[]))
  UNION ALL SELECT repository_id, commit_oid, published_at FROM releases WHERE NOT is_draft AND NOT is_prerelease
  UNION ALL SELECT repository_id, unnest(parent_oids), committed_at FROM side_commits
)
SELECT repository_id, oid
FROM wanted
JOIN (SELECT repository_id, covered_from FROM coverage WHERE stream = 'commits') USING (repository_id)
ANTI JOIN (SELECT repository_id, oid FROM commits WHERE parent_oids IS NOT NULL) USING (repository_id, oid)
ANTI JOIN side_commits USING (repository_id, oid)
WHERE oid IS NOT NULL AND wanted_at >= coalesce(covered_from, '-infinity')
GROUP BY repository_id, oid
ORDER BY max(wanted_at) DESC, oid
