WITH pulls AS (
  -- GitHub gives 0 files and 0 lines for a diff that is too large to count.
  SELECT *, changed_files = 0 AND additions + deletions = 0 AS is_uncounted,
    regexp_extract(body, '^Reverts ([\w.-]+/[\w.-]+)#(\d+)\b', ['repository', 'number']) AS victim
  FROM pull_requests WHERE id IN (FROM changed_items)
), open AS (
  SELECT id FROM pulls WHERE state = 'OPEN'
), state_events AS (
  SELECT item_id AS id, type, actor_id, created_at, position, closer_type FROM events
  WHERE is_among(type, ['ClosedEvent', 'ReopenedEvent', 'ReadyForReviewEvent', 'ConvertToDraftEvent', 'HeadRefForcePushedEvent'])
    AND item_id IN (FROM changed_items)
), turning AS (
  -- GitHub gives some closed ones no time, which their events then supply.
  FROM pulls WHERE id IN (SELECT id FROM state_events WHERE type = 'ReopenedEvent') OR (state = 'CLOSED' AND closed_at IS NULL)
), labelled AS (
  SELECT item_id AS id, list_sort(list(name)) AS labels FROM item_labels WHERE item_id IN (FROM changed_items) GROUP BY ALL
), authored AS (
  SELECT pull_request_id AS id, min(authored_at) AS first_authored_at, max(committed_at) AS last_committed_at
  FROM pull_request_commits WHERE pull_request_id IN (FROM changed_items) GROUP BY ALL
), given AS (
  SELECT p.id, r.id AS review_id, r.author_id, r.state, r.submitted_at, r.author_id IS NOT DISTINCT FROM p.author_id AS is_own, p.merged_at
  FROM pulls p JOIN reviews r ON r.pull_request_id = p.id
  WHERE r.pull_request_id IN (FROM changed_items) AND r.state <> 'PENDING' AND r.id NOT IN (FROM reply_reviews('changed_items'))
), reviewed AS (
  -- Bots stay in until a model reads this, so that changing them in the config needs no sync.
  SELECT id, count(*) AS reviews,
    list_sort(list({'submitted_at': submitted_at, 'author_id': author_id, 'approves': state = 'APPROVED'})
      FILTER (review_counts(is_own, false, submitted_at, merged_at))) AS peer_reviews
  FROM given GROUP BY id
), judged AS (
  SELECT id, list_sort(list({'author_id': author_id, 'objection': if(verdict.state = 'CHANGES_REQUESTED', (verdict.submitted_at, verdict.id), NULL)})) AS reviewers
  FROM (SELECT id, author_id, max({'submitted_at': submitted_at, 'id': review_id, 'state': state}) FILTER (state <> 'COMMENTED') AS verdict
    FROM given SEMI JOIN open USING (id) WHERE NOT is_own GROUP BY id, author_id)
  GROUP BY id
), remarks AS (
  -- An inline comment is seen when its review is submitted, so the review stands for it.
  SELECT pull_request_id AS id, author_id, submitted_at AS created_at FROM reviews
  WHERE state <> 'PENDING' AND submitted_at IS NOT NULL AND pull_request_id IN (FROM changed_items)
  UNION ALL SELECT item_id, author_id, created_at FROM comments WHERE item_id IN (FROM changed_items)
), responded AS (
  SELECT id, list_sort(list({'created_at': created_at, 'author_id': author_id})) AS responses
  FROM (SELECT id, r.author_id, min(r.created_at) AS created_at FROM pulls p JOIN remarks r USING (id)
    WHERE r.author_id IS DISTINCT FROM p.author_id GROUP BY ALL)
  GROUP BY id
), moved AS (
  -- A commit has no actor here, since it counts whoever made it.
  SELECT id, list_reverse_sort(list({'moved_at': moved_at, 'actor_id': author_id})) AS moves
  FROM (SELECT id, author_id, max(created_at) AS moved_at FROM (
    FROM remarks
    UNION ALL SELECT id, NULL, last_committed_at FROM authored
    UNION ALL SELECT id, actor_id, created_at FROM state_events WHERE type IN ('ReadyForReviewEvent', 'ReopenedEvent', 'HeadRefForcePushedEvent')
  ) SEMI JOIN open USING (id) WHERE created_at IS NOT NULL GROUP BY ALL)
  GROUP BY id
), closed AS (
  SELECT id, arg_max(if(type = 'ClosedEvent', coalesce(closer_type, 'unread'), 'none'), (created_at, position)) AS closer_type
  FROM state_events WHERE type IN ('ClosedEvent', 'ReopenedEvent') AND id IN (SELECT id FROM pulls WHERE state = 'CLOSED') GROUP BY id
), draft_events AS (
  SELECT id, created_at, position, type = 'ConvertToDraftEvent' AS is_draft FROM state_events WHERE type IN ('ReadyForReviewEvent', 'ConvertToDraftEvent')
), readied AS (
  SELECT id, max(created_at) AS ready_at FROM draft_events SEMI JOIN open USING (id) WHERE NOT is_draft GROUP BY id
), draft_states AS (
  -- It was born a draft if its first such event makes it ready, or if it has none and is one.
  SELECT id, p.created_at AS since, -1 AS position, coalesce(NOT first_is_draft, p.is_draft) AS is_draft
  FROM pulls p LEFT JOIN (SELECT id, arg_min(is_draft, (created_at, position)) AS first_is_draft FROM draft_events GROUP BY id) USING (id)
  WHERE p.is_draft OR first_is_draft IS NOT NULL
  UNION ALL FROM draft_events
), drafted AS (
  SELECT id, list_sort(list({'started_at': since, 'ended_at': until})) AS drafts
  FROM (SELECT *, lead(since) OVER (PARTITION BY id ORDER BY position >= 0, since, position) AS until FROM draft_states)
  WHERE is_draft GROUP BY id
)
SELECT id, repository_id, number, title, author_id, base_ref, coalesce(labels, []), created_at,
  if(state = 'OPEN', NULL, coalesce(closed_at, merged_at, turns[-1])), merged_at,
  if(is_uncounted, NULL, additions), if(is_uncounted, NULL, deletions),
  comment_count, coalesce(reviewed.reviews, 0), first_authored_at, coalesce(peer_reviews, []), drafts, turns, closer_type,
  head_ref, nullif(lower(victim.repository), ''), try_cast(victim.number AS BIGINT), coalesce(responses, []), author_association,
  state = 'OPEN', is_draft, review_decision, changed_files, if(state = 'OPEN', updated_at, NULL), ready_at, moves, reviewers
FROM pulls LEFT JOIN labelled USING (id) LEFT JOIN authored USING (id) LEFT JOIN reviewed USING (id) LEFT JOIN drafted USING (id)
  LEFT JOIN closed USING (id) LEFT JOIN responded USING (id) LEFT JOIN item_turns('turning') USING (id)
  LEFT JOIN readied USING (id) LEFT JOIN moved USING (id) LEFT JOIN judged USING (id)
-- Reports read either a range of dates or the few that are open, and DuckDB skips blocks that have none of those.
ORDER BY state = 'OPEN', created_at;
