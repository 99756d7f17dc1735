WITH items AS (
  SELECT id AS item_id, false AS is_pull_request, repository_id, number, title, author_id, created_at, closed_at, turns
  FROM issue_digests WHERE id IN (FROM changed_items)
  UNION ALL
  SELECT id, true, repository_id, number, title, author_id, created_at, closed_at, turns
  FROM pull_request_digests WHERE id IN (FROM changed_items)
), changes AS (
  -- Adding a label that is on changes nothing, and nor does removing one that is off.
  SELECT item_id, label, lower(label) AS folded, created_at, position, id, type = 'LabeledEvent' AS adds
  FROM events WHERE is_among(type, ['LabeledEvent', 'UnlabeledEvent']) AND label IS NOT NULL AND item_id IN (FROM changed_items)
  QUALIFY adds <> lag(adds, 1, false) OVER (PARTITION BY item_id, folded ORDER BY created_at, position, id)
), spans AS (
  SELECT item_id, folded, label, (row_number() OVER in_order + 1) // 2 AS turn, created_at AS added_at, lead(created_at) OVER in_order AS removed_at
  FROM changes WINDOW in_order AS (PARTITION BY item_id, folded ORDER BY created_at, position, id)
  QUALIFY adds
), carried AS (
  SELECT item_id, lower(name) AS folded, min(name) AS name FROM item_labels WHERE item_id IN (FROM changed_items) GROUP BY ALL
), known AS (
  SELECT item_id, label, turn, added_at, added_at AS earliest_at, removed_at, removed_at IS NULL AND name IS NULL AS is_lost
  FROM spans LEFT JOIN carried USING (item_id, folded)
  UNION ALL
  -- The item has these labels, and no event says since when.
  SELECT item_id, name, 0, NULL, max(removed_at), NULL, false
  FROM carried LEFT JOIN spans USING (item_id, folded) GROUP BY item_id, name HAVING count(turn) = count(removed_at)
)
SELECT item_id, is_pull_request, repository_id, number, title, author_id, closed_at, turns,
  label, turn, added_at, coalesce(earliest_at, created_at), removed_at, is_lost
FROM known JOIN items USING (item_id);
