-- The rows of deployment_flow, before anything is worked out from what they shipped.
CREATE OR REPLACE MACRO dated_deployments() AS TABLE
SELECT d.id, repository_id, r.name AS repository, d.name, commit_oid AS oid, d.url, author_id, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot,
  deployed_at, is_assumed, is_traced,
  nullif(concat_ws(', ', if(is_assumed, 'time assumed', NULL), if(is_traced, NULL, 'ancestry untraced'), if(position = 1, 'the first', NULL)), '') AS note,
  position, is_rollback
FROM rollouts_so_far() d LEFT JOIN repository_names() r ON r.id = d.repository_id LEFT JOIN logins() a ON a.id = d.author_id;

-- The same, with their failures and repairs.
CREATE OR REPLACE MACRO judged_deployments() AS TABLE
SELECT d.*, if(is_rollback, 'rollback', repair) AS rework, evidence, recovered_at, hours_between(deployed_at, recovered_at) AS recovery_hours
FROM dated_deployments() d LEFT JOIN rollout_troubles() USING (repository_id, position);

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
SELECT id, repository_id, repository, name, oid, url, author_id, author, author_is_bot, coalesce(author_ids, []),
  deployed_at, is_assumed, is_traced, note, coalesce(pull_requests, 0), rework, evidence, recovered_at, recovery_hours
FROM judged_deployments() LEFT JOIN sizes USING (id) LEFT JOIN shipped_authors() USING (id);
