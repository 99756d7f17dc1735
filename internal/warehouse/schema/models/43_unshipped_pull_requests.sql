CREATE OR REPLACE VIEW unshipped_pull_requests ( -- Pull requests merged into the default branch that no deployment contains, in repositories that have deployed
  id, -- The pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  merged_at -- When it was merged
) AS
WITH made AS (
  FROM rollouts WHERE deployed_at <= as_of()
), waiting AS (
  FROM pull_requests
  WHERE merged_at <= as_of() AND repository_id IN (SELECT repository_id FROM made)
    AND id NOT IN (SELECT pull_request_id FROM shipments WHERE rollout_id IS NULL OR rollout_id IN (SELECT id FROM made))
)
SELECT p.id, p.repository_id, r.name, number, title, r.url || '/pull/' || number, p.author_id, a.login, coalesce(a.is_bot, false), merged_at
FROM waiting p SEMI JOIN commits c ON c.repository_id = p.repository_id AND c.oid = p.merge_commit_oid
LEFT JOIN repository_names() r ON r.id = p.repository_id LEFT JOIN logins() a ON a.id = p.author_id;
