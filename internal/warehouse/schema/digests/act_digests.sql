WITH given AS (
  SELECT id, pull_request_id, author_id, state, submitted_at FROM reviews WHERE pull_request_id IN (FROM changed_items)
), exchange AS (
  SELECT item_id, target_id AS actor_id, created_at AS happened_at, position, type = 'ReviewRequestedEvent' AS asks, NULL AS review_id
  FROM events WHERE type IN ('ReviewRequestedEvent', 'ReviewRequestRemovedEvent') AND target_id IS NOT NULL AND item_id IN (FROM changed_items)
  UNION ALL
  SELECT pull_request_id, author_id, submitted_at, NULL, false, id FROM given WHERE state <> 'PENDING' AND author_id IS NOT NULL
), answered AS (
  -- A review or a withdrawal ends a round, and the wait runs from the round's first request.
  SELECT max(review_id) AS id, min(happened_at) FILTER (asks) AS asked_at
  FROM (SELECT *, count(*) FILTER (NOT asks) OVER (PARTITION BY item_id, actor_id ORDER BY happened_at, position NULLS LAST, review_id
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS round FROM exchange)
  GROUP BY item_id, actor_id, round
), acts AS (
  SELECT pull_request_id AS item_id, id, 'review' AS act, state, author_id AS actor_id, submitted_at AS acted_at, asked_at,
    lag(submitted_at) OVER (PARTITION BY pull_request_id, author_id ORDER BY submitted_at, id) AS previous_review_at
  FROM given LEFT JOIN answered USING (id) WHERE state <> 'PENDING'
  UNION ALL
  SELECT item_id, id, 'comment', NULL, author_id, created_at, NULL, NULL FROM comments WHERE item_id IN (FROM changed_items)
  UNION ALL
  SELECT pull_request_id, id, 'review_comment', NULL, author_id, created_at, NULL, NULL
  FROM review_comments WHERE review_id IN (SELECT id FROM given WHERE state <> 'PENDING')
)
SELECT p.id, p.repository_id, p.number, p.author_id, p.base_ref, p.labels, p.merged_at, acts.* EXCLUDE (item_id),
  acts.actor_id IS NOT DISTINCT FROM p.author_id
FROM acts JOIN (FROM pull_request_digests WHERE id IN (FROM changed_items)) p ON p.id = acts.item_id
ORDER BY act, acted_at;
