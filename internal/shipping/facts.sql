-- This opens every query for the facts that rollouts rest on.
WITH branch_names AS NOT MATERIALIZED (
  -- Work from before master was renamed to main keeps the old name.
  SELECT repository_id, name AS branch, false AS is_former FROM default_branches()
  UNION ALL SELECT repository_id, 'master', true FROM default_branches() WHERE name = 'main'
), closing_commits AS (
  SELECT item_id AS id, arg_max(closer_id, (created_at, position)) AS closing_oid FROM events
  WHERE type = 'ClosedEvent' AND closer_type = 'Commit' AND (settings_merged_by_commit() OR len(settings_merged_labels()) > 0) GROUP BY ALL
), merged AS NOT MATERIALIZED (
  FROM (
    SELECT d.repository_id, id, d.number, p.url, d.base_ref, p.merged_by_id,
      counted_merge(d.merged_at, d.closed_at, d.closer_type, d.labels) AS merged_at,
      CASE WHEN d.merged_at IS NOT NULL THEN p.merge_commit_oid WHEN d.closer_type = 'Commit' THEN closing_oid END AS commit_oid
    FROM pull_request_digests d JOIN pull_requests p USING (id) LEFT JOIN closing_commits USING (id)
  ) WHERE merged_at IS NOT NULL
), outcomes AS (
  SELECT deployment_id AS id, min(created_at) FILTER (state = 'SUCCESS') AS succeeded_at,
    max(created_at) FILTER (state IN ('FAILURE', 'ERROR')) AS failed_at,
    max(created_at) FILTER (state <> 'INACTIVE') AS last_active_at, bool_and(state = 'INACTIVE') AS has_expired
  FROM deployment_statuses GROUP BY ALL
), attempts (repository_id, kind, selector, id, name, url, commit_oid, author_id, deployed_at, is_assumed, failed_at) AS NOT MATERIALIZED (
  -- The selector is what a source's names are matched against. A deployment that is under way has neither time.
  SELECT d.repository_id, 'environments', environment, d.id, environment, r.url || '/deployments/' || url_encode(environment), commit_oid, author_id,
    if(has_expired, d.created_at, succeeded_at), has_expired, if(succeeded_at IS NULL AND failed_at = last_active_at, failed_at, NULL)
  FROM deployments d JOIN repositories r ON r.id = d.repository_id LEFT JOIN outcomes o ON o.id = d.id
  UNION ALL
  SELECT repository_id, 'releases', '', id, tag, url, commit_oid, author_id, published_at, false, NULL
  FROM releases WHERE NOT is_draft AND NOT is_prerelease
  UNION ALL
  SELECT repository_id, 'workflow', workflow, id, concat(workflow, ' #', number), url, commit_oid, author_id,
    if(conclusion = 'SUCCESS', coalesce(ended_at, created_at), NULL), ended_at IS NULL,
    if(conclusion IN ('FAILURE', 'TIMED_OUT', 'STARTUP_FAILURE'), coalesce(ended_at, created_at), NULL)
  FROM workflow_runs w JOIN branch_names USING (repository_id, branch)
    LEFT JOIN (SELECT run_id AS id, max(completed_at) AS ended_at FROM workflow_jobs GROUP BY ALL) USING (id)
  WHERE is_from_fork IS NOT TRUE AND (NOT is_former OR (repository_id, commit_oid) IN (SELECT (repository_id, oid) FROM commits))
  UNION ALL
  SELECT m.repository_id, 'merges', '', id, '#' || number, url, commit_oid, merged_by_id, merged_at, false, NULL
  FROM merged m JOIN branch_names b ON b.repository_id = m.repository_id AND b.branch = base_ref
  WHERE NOT is_former OR (m.repository_id, commit_oid) IN (SELECT (repository_id, oid) FROM commits)
), ancestry AS NOT MATERIALIZED (
  SELECT repository_id, oid, parent_oids, committed_at FROM commits
  UNION ALL SELECT repository_id, oid, parent_oids, committed_at FROM side_commits
)
