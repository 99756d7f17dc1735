-- Each thread opened, review and comment.
CREATE OR REPLACE MACRO account_activity() AS TABLE
SELECT repository_id, author_id, active_at FROM (
  SELECT repository_id, author_id, created_at AS active_at FROM pull_request_digests
  UNION ALL SELECT repository_id, author_id, created_at FROM issue_digests
  UNION ALL SELECT repository_id, author_id, created_at FROM discussions
  UNION ALL SELECT repository_id, actor_id, acted_at FROM act_digests
  UNION ALL SELECT i.repository_id, c.author_id, c.created_at FROM comments c JOIN issue_digests i ON i.id = c.item_id
  UNION ALL SELECT d.repository_id, c.author_id, c.created_at FROM discussion_comments c JOIN discussions d ON d.id = c.discussion_id
) WHERE author_id IS NOT NULL AND active_at <= as_of();

CREATE OR REPLACE VIEW last_activity ( -- When each account last opened a thread, reviewed or commented in each repository
  repository_id, -- The repository
  author_id, -- The account
  active_at -- When
) AS
SELECT repository_id, author_id, max(active_at) FROM account_activity() GROUP BY repository_id, author_id;
