CREATE OR REPLACE VIEW shipped_pull_requests ( -- Each merged pull request that a deployment shipped
  id, -- The pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  merged_at, -- When it was merged
  deployment_id, -- What shipped it, in deployment_flow
  deployment, -- That deployment's name and commit
  deployed_at, -- When that happened
  note, -- Says so if that time is assumed
  lead_hours, -- Earliest authored commit, or creation if that is earlier, to the deployment
  deploy_wait_hours -- The merge to the deployment
) AS
WITH pulls AS (
  SELECT * REPLACE (counted_merge(merged_at, closed_at, closer_type, labels) AS merged_at) FROM pull_request_digests
)
SELECT p.id, p.repository_id, r.name, number, title, r.url || '/pull/' || number, p.author_id, a.login, coalesce(a.is_bot, false),
  merged_at, d.id, concat_ws(' ', d.name, left(commit_oid, 7)), deployed_at, if(is_assumed, 'time assumed', NULL),
  hours_between(least(first_authored_at, p.created_at), deployed_at), hours_between(merged_at, deployed_at)
FROM shipments s JOIN rollouts d ON d.id = s.rollout_id JOIN pulls p ON p.id = s.pull_request_id
LEFT JOIN repository_names() r ON r.id = p.repository_id LEFT JOIN logins() a ON a.id = p.author_id
WHERE deployed_at <= as_of();
