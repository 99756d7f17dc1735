CREATE OR REPLACE VIEW failed_attempts ( -- Attempts to deploy to production that ended in failure or error
  id, -- The deployment or workflow run
  repository_id, -- Its repository
  repository, -- That repository's name
  name, -- The environment, or the workflow run
  url, -- Page on GitHub
  author_id, -- Who made it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  shipped_author_ids, -- Whose work it held up: who opened what the next deployment shipped
  failed_at -- When it failed
) AS
WITH next_deployments AS (
  SELECT f.id, any_value(d.id) AS next_id
  FROM failed_rollouts f ASOF JOIN (
    SELECT repository_id, deployed_at, arg_min(id, position) AS id FROM rollouts WHERE deployed_at <= as_of() GROUP BY ALL
  ) d ON d.repository_id = f.repository_id AND f.failed_at <= d.deployed_at
  GROUP BY f.id
)
SELECT f.id, repository_id, r.name, f.name, f.url, author_id, a.login, coalesce(a.is_bot, false), coalesce(author_ids, []), failed_at
FROM failed_rollouts f LEFT JOIN next_deployments n ON n.id = f.id LEFT JOIN shipped_authors() w ON w.id = n.next_id
LEFT JOIN repository_names() r ON r.id = f.repository_id LEFT JOIN logins() a ON a.id = f.author_id
WHERE failed_at <= as_of();
