CREATE OR REPLACE VIEW deployment_flow ( -- What counts as a deployment in each repository, with whether it failed and when it recovered
  id, -- The deployment, release, workflow run or pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  name, -- The environment, the tag, the workflow run or the pull request's number
  oid, -- The commit that it deployed
  url, -- Page on GitHub
  author_id, -- Who made it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  shipped_author_ids, -- Who opened the pull requests that it shipped
  deployed_at, -- When it happened
  is_assumed, -- True if that is its creation, as its statuses have expired
  is_traced, -- False if its ancestry is not all stored
  note, -- In words, what is assumed or unknown about it
  pull_requests, -- How many it shipped
  rework, -- Rollback, hotfix or revert, if it is one or ships one
  evidence, -- Why it counts as failed; null if it does not
  recovered_at, -- The earliest deployment or close of an incident that put it right
  recovery_hours -- From the deployment to that
) AS
WITH made AS (
  FROM rollouts_so_far()
), shipped_repairs AS (
  SELECT p.*, d.id AS rollout_id, d.position, d.deployed_at
  FROM repairs() p JOIN shipments s ON s.pull_request_id = p.id JOIN made d ON d.id = s.rollout_id
), signs AS (
  SELECT repository_id, position - 1 AS position, 'rolled back' || coalesce(' to ' || left(commit_oid, 7), '') AS sign, deployed_at AS recovered_at
  FROM made WHERE is_rollback
  UNION ALL
  SELECT repository_id, position - 1, 'hotfix #' || number, deployed_at FROM shipped_repairs WHERE is_hotfix
  UNION ALL
  SELECT d.repository_id, d.position, '#' || victim.number || ' reverted by #' || revert.number, revert.deployed_at
  FROM shipped_repairs revert
  JOIN pull_request_digests victim ON victim.repository_id = revert.repository_id AND victim.number = revert.victim_number
  JOIN shipments s ON s.pull_request_id = victim.id JOIN made d ON d.id = s.rollout_id AND d.position < revert.position
  UNION ALL
  -- Of deployments in the same second, only the last was ever the latest.
  SELECT d.repository_id, d.position, 'incident #' || i.number, i.closed_at
  FROM incidents() i ASOF JOIN (FROM made WHERE replaced_at IS DISTINCT FROM deployed_at) d
    ON d.repository_id = i.repository_id AND i.created_at >= d.deployed_at
), failures AS (
  SELECT repository_id, position, array_to_string(list_sort(list(sign)), ', ') AS evidence, min(recovered_at) AS recovered_at
  FROM signs GROUP BY repository_id, position
), repairing AS (
  SELECT rollout_id AS id, if(bool_or(is_hotfix), 'hotfix', 'revert') AS repair FROM shipped_repairs GROUP BY rollout_id
), sizes AS (
  SELECT rollout_id AS id, count(*) AS pull_requests FROM shipments GROUP BY rollout_id
)
SELECT d.id, d.repository_id, r.name, d.name, commit_oid, d.url, author_id, a.login, coalesce(a.is_bot, false), coalesce(author_ids, []),
  deployed_at, is_assumed, is_traced,
  nullif(concat_ws(', ', if(is_assumed, 'time assumed', NULL), if(is_traced, NULL, 'ancestry untraced'), if(d.position = 1, 'the first', NULL)), ''),
  coalesce(pull_requests, 0), if(is_rollback, 'rollback', repair), evidence, recovered_at, hours_between(deployed_at, recovered_at)
FROM made d
LEFT JOIN failures f ON f.repository_id = d.repository_id AND f.position = d.position
LEFT JOIN repairing ON repairing.id = d.id LEFT JOIN sizes ON sizes.id = d.id LEFT JOIN shipped_authors() w ON w.id = d.id
LEFT JOIN repository_names() r ON r.id = d.repository_id LEFT JOIN logins() a ON a.id = d.author_id;
