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
WITH sizes AS (
  SELECT rollout_id AS id, count(*) AS pull_requests FROM shipments GROUP BY rollout_id
)
SELECT d.id, d.repository_id, r.name, d.name, commit_oid, d.url, author_id, a.login, coalesce(a.is_bot, false), coalesce(author_ids, []),
  deployed_at, is_assumed, is_traced,
  nullif(concat_ws(', ', if(is_assumed, 'time assumed', NULL), if(is_traced, NULL, 'ancestry untraced'), if(d.position = 1, 'the first', NULL)), ''),
  coalesce(pull_requests, 0), if(is_rollback, 'rollback', repair), evidence, recovered_at, hours_between(deployed_at, recovered_at)
FROM rollouts_so_far() d
LEFT JOIN rollout_troubles() t ON t.repository_id = d.repository_id AND t.position = d.position
LEFT JOIN sizes ON sizes.id = d.id LEFT JOIN shipped_authors() w ON w.id = d.id
LEFT JOIN repository_names() r ON r.id = d.repository_id LEFT JOIN logins() a ON a.id = d.author_id;
