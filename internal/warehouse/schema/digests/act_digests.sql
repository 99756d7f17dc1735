WITH given AS (
  SELECT id, pull_request_id, author_id, state, submitted_at, if(id IN (FROM reply_reviews('changed_items')), 'reply', 'review') AS act
  FROM reviews WHERE pull_request_id IN (FROM changed_items) AND state <> 'PENDING'
), acts AS (
  SELECT pull_request_id AS item_id, id, act, state, author_id AS actor_id, submitted_at AS acted_at,
    lag(submitted_at) OVER (PARTITION BY pull_request_id, author_id, act ORDER BY submitted_at, id) AS previous_review_at
  FROM given
  UNION ALL
  SELECT item_id, id, 'comment', NULL, author_id, created_at, NULL FROM comments WHERE item_id IN (FROM changed_items)
  UNION ALL
  SELECT pull_request_id, id, 'review_comment', NULL, author_id, created_at, NULL FROM review_comments WHERE review_id IN (SELECT id FROM given)
), asking AS (
  SELECT item_id, target_id AS actor_id, created_at AS happened_at, position, if(type = 'ReviewRequestedEvent', 'request', 'withdrawal') AS step, NULL AS id
  FROM events WHERE is_among(type, ['ReviewRequestedEvent', 'ReviewRequestRemovedEvent']) AND target_id IS NOT NULL AND item_id IN (FROM changed_items)
), exchange AS (
  FROM asking
  UNION ALL
  -- Comments are here because the config can make one a review.
  SELECT item_id, actor_id, acted_at, NULL, act, id FROM acts SEMI JOIN asking USING (item_id, actor_id) WHERE act IN ('review', 'comment')
), rounds AS (
  -- A review or a withdrawal ends a round.
  SELECT *, count(*) FILTER (step IN ('review', 'withdrawal')) OVER (PARTITION BY item_id, actor_id ORDER BY happened_at, position NULLS LAST, id
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS round
  FROM exchange
), answered AS (
  SELECT answer.id, list_sort(list(request.happened_at)) AS requests
  FROM rounds answer JOIN rounds request USING (item_id, actor_id, round)
  WHERE answer.id IS NOT NULL AND request.step = 'request' AND request.happened_at <= answer.happened_at
  GROUP BY answer.id
)
SELECT p.id, p.repository_id, p.number, p.author_id, p.base_ref, p.labels, p.merged_at, p.closed_at, p.closer_type, acts.* EXCLUDE (item_id),
  acts.actor_id IS NOT DISTINCT FROM p.author_id, requests, CASE WHEN requests IS NOT NULL THEN p.drafts END
FROM acts LEFT JOIN answered ON answered.id = acts.id
  JOIN (FROM pull_request_digests WHERE id IN (FROM changed_items)) p ON p.id = acts.item_id
ORDER BY act, acted_at;
