CREATE OR REPLACE VIEW delivery_sources ( -- Where each repository's deployments come from, and what its delivery figures can see
  repository_id, -- The repository
  repository, -- Its name
  source, -- In words; null if it has none
  stream, -- The stream that reads that source
  is_configured, -- True if the config names the source
  last_deployed_at, -- Its latest deployment
  marks_failures, -- True if it has ever had a rollback, a hotfix, a revert or an incident
  untraced_pull_requests -- Merged pull requests of which it is unknown what shipped them, for want of stored commits
) AS
WITH made AS (
  SELECT repository_id, max(deployed_at) AS last_deployed_at, bool_or(is_rollback) AS has_rollback FROM rollouts WHERE deployed_at <= as_of() GROUP BY ALL
), untraced AS (
  SELECT repository_id, count(*) AS pull_requests FROM shipments WHERE NOT is_traced GROUP BY ALL
)
SELECT r.id, r.name, source, stream, coalesce(is_configured, false), last_deployed_at,
  coalesce(has_rollback, false) OR r.id IN (
    SELECT repository_id FROM hotfixes() UNION ALL SELECT repository_id FROM reverts() UNION ALL SELECT repository_id FROM incidents()),
  coalesce(pull_requests, 0)
FROM repositories r LEFT JOIN rollout_sources s ON s.repository_id = r.id
LEFT JOIN made m ON m.repository_id = r.id LEFT JOIN untraced u ON u.repository_id = r.id;
