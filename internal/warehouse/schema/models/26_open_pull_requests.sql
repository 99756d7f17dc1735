CREATE OR REPLACE VIEW open_pull_requests ( -- Open pull requests outside archived and deleted repositories, with who is being waited for
  id, -- The pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  base_ref, -- Branch that it merges into
  labels, -- Its labels
  size, -- Lines added and deleted; null if GitHub counts no changed file
  created_at, -- When it was opened
  updated_at, -- GitHub's time of the last change
  is_draft, -- True while it is a draft
  review_decision, -- GitHub's review decision
  is_reviewed, -- True if a human other than the author has submitted a review
  waiting_for -- The reviewers and teams asked; else the author, unless nobody has reviewed or been asked
) AS
WITH open AS (
  FROM pull_requests WHERE state = 'OPEN'
), asked AS (
  SELECT pull_request_id AS id, list_sort(list(coalesce(a.login, team))) AS asked
  FROM review_requests q LEFT JOIN actors a ON a.id = q.actor_id WHERE coalesce(a.login, team) IS NOT NULL GROUP BY ALL
), reviewed AS (
  SELECT id, labels, len(counted_reviews(peer_reviews, bot_ids)) > 0 AS is_reviewed
  FROM pull_request_digests, (SELECT coalesce(list(id), []) AS bot_ids FROM bots) WHERE closed_at IS NULL
)
SELECT p.id, repository_id, r.name, number, title, p.url, author_id, a.login, coalesce(a.is_bot, false),
  base_ref, labels, if(changed_files = 0, NULL, additions + deletions), p.created_at, updated_at, is_draft, review_decision, is_reviewed,
  CASE WHEN asked IS NOT NULL AND NOT is_draft AND review_decision IS DISTINCT FROM 'APPROVED' THEN asked
    WHEN (is_draft OR is_reviewed) AND a.login IS NOT NULL THEN [a.login] ELSE [] END
FROM open p JOIN reviewed USING (id) LEFT JOIN asked USING (id)
  JOIN repositories r ON r.id = p.repository_id LEFT JOIN logins() a ON a.id = p.author_id
WHERE NOT r.is_archived AND r.gone_at IS NULL;
