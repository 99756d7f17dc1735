-- Every close and reopening of the given items, strictly alternating. GitHub's events have
-- repeats and holes, so the item's own state settles the end.
CREATE OR REPLACE MACRO item_turns(items) AS TABLE
WITH said AS (
  SELECT item_id, created_at AS turned_at, position, type = 'ClosedEvent' AS closes
  FROM events WHERE is_among(type, ['ClosedEvent', 'ReopenedEvent']) AND item_id IN (SELECT id FROM query_table(items))
), ended AS (
  FROM said
  UNION ALL
  SELECT i.id, greatest(if(i.state = 'OPEN', i.updated_at, coalesce(i.closed_at, i.updated_at)), max(s.turned_at)), 1e9::BIGINT, i.state <> 'OPEN'
  FROM query_table(items) i LEFT JOIN said s ON s.item_id = i.id
  GROUP BY i.id, i.state, i.closed_at, i.updated_at
)
SELECT item_id AS id, list_sort(list(turned_at)) AS turns
FROM (FROM ended QUALIFY closes <> lag(closes, 1, false) OVER (PARTITION BY item_id ORDER BY turned_at, position))
GROUP BY item_id;

-- When an item was closed, if it was closed at as_of().
CREATE OR REPLACE MACRO closed_as_of(closed_at, turns) AS
CASE
  WHEN as_of() = 'infinity' OR turns IS NULL OR turns[-1] <= as_of() THEN if(closed_at <= as_of(), closed_at, NULL)
  WHEN len(list_filter(turns, lambda t: t <= as_of())) % 2 = 1 THEN list_filter(turns, lambda t: t <= as_of())[-1]
END;
