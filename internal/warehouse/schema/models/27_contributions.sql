CREATE OR REPLACE VIEW contributions ( -- What the ledger counts, by humans: a merged pull request, a review of one, or an issue
  kind, -- merged_pr, review or issue
  item_id, -- The issue or pull request
  repository_id, -- Its repository
  actor_id, -- Who is credited
  login, -- Their login
  credited_at -- The merge, for a review too; or the issue's opening
) AS
SELECT kind, item_id, repository_id, actor_id, a.login, credited_at
FROM (
  SELECT 'merged_pr' AS kind, id AS item_id, repository_id, author_id AS actor_id,
    counted_merge(merged_at, closed_at, closer_type, labels) AS credited_at
  FROM pull_request_digests
  UNION ALL
  SELECT DISTINCT 'review', item_id, repository_id, actor_id, merged_at
  FROM (
    -- A bare reply is a review here alone, as it is in Flutter's files.
    SELECT item_id, repository_id, actor_id, acted_at, counted_merge(merged_at, closed_at, closer_type, labels) AS merged_at
    FROM act_digests WHERE act IN ('review', 'reply') AND NOT is_own
    UNION ALL
    SELECT item_id, repository_id, actor_id, acted_at, merged_at FROM approving_comments()
  ) WHERE acted_at <= as_of()
  UNION ALL
  SELECT 'issue', id, repository_id, author_id, created_at FROM issue_digests
) JOIN logins() a ON a.id = actor_id
WHERE NOT a.is_bot AND credited_at <= as_of();
