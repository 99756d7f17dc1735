WITH changed AS (
  FROM issues WHERE id IN (FROM changed_items)
), labelled AS (
  SELECT item_id AS id, list_sort(list(name)) AS labels FROM item_labels WHERE item_id IN (SELECT id FROM changed) GROUP BY ALL
), responded AS (
  SELECT id, list_sort(list({'created_at': created_at, 'author_id': author_id})) AS responses
  FROM (SELECT i.id, c.author_id, min(c.created_at) AS created_at FROM changed i JOIN comments c ON c.item_id = i.id
    WHERE c.author_id IS DISTINCT FROM i.author_id GROUP BY ALL)
  GROUP BY id
), timed AS (
  SELECT changed.*, turns, if(state = 'OPEN', NULL, coalesce(closed_at, turns[-1])) AS last_close FROM changed LEFT JOIN item_turns('changed') USING (id)
), dropped AS (
  -- The issue has the reason for its present close, and events have those for earlier ones.
  SELECT id, list_sort(list(dropped_at)) AS drops
  FROM (SELECT id, last_close AS dropped_at FROM timed WHERE last_close IS NOT NULL AND is_drop(state_reason)
    UNION SELECT i.id, e.created_at FROM timed i JOIN events e ON e.item_id = i.id
    WHERE e.type = 'ClosedEvent' AND is_drop(e.value) AND e.created_at < coalesce(last_close, 'infinity'))
  GROUP BY id
)
SELECT id, repository_id, number, title, author_id, issue_type, coalesce(labels, []), created_at, last_close,
  coalesce(responses, []), coalesce(turns, []), coalesce(drops, []), author_association
FROM timed LEFT JOIN labelled USING (id) LEFT JOIN responded USING (id) LEFT JOIN dropped USING (id);
