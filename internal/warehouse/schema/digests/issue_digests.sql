WITH changed AS (
  FROM issues WHERE id IN (FROM changed_items)
), labelled AS (
  SELECT item_id AS id, list_sort(list(name)) AS labels FROM item_labels WHERE item_id IN (SELECT id FROM changed) GROUP BY ALL
), responded AS (
  SELECT id, list_sort(list({'created_at': created_at, 'author_id': author_id})) AS responses
  FROM (SELECT i.id, c.author_id, min(c.created_at) AS created_at FROM changed i JOIN comments c ON c.item_id = i.id
    WHERE c.author_id IS DISTINCT FROM i.author_id GROUP BY ALL)
  GROUP BY id
)
SELECT id, repository_id, number, title, author_id, issue_type, coalesce(labels, []), created_at, if(state = 'OPEN', NULL, coalesce(closed_at, turns[-1])),
  coalesce(responses, []), coalesce(turns, [])
FROM changed LEFT JOIN labelled USING (id) LEFT JOIN responded USING (id) LEFT JOIN item_turns('changed') USING (id);
