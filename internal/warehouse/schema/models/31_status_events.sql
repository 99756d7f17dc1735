-- Of the events left in one second, how soon e should come for a card in the column "standing": the head
-- of a chain, then one that leaves that column, then a removal, and last the return after a removal.
CREATE OR REPLACE MACRO chain_rank(e, rest, standing) AS {
  'step': CASE
    WHEN e.removes THEN 2
    WHEN e.source = '' AND standing <> '' AND list_contains(list_transform(rest, lambda o: o.removes), true) THEN 4
    WHEN NOT list_contains(list_transform(rest, lambda o: if(o.removes, NULL, o.target)), e.source) THEN 0
    WHEN e.source = standing THEN 1
    ELSE 3 END,
  'is_dead_end': NOT list_contains(list_transform(rest, lambda o: o.source), e.target),
  'place': e.place
};

-- Status changes and removals, with a turn that orders those of one second by their from/to chain.
CREATE OR REPLACE MACRO status_events() AS TABLE
WITH RECURSIVE said AS MATERIALIZED (
  SELECT item_id, board_id, created_at, type = 'RemovedFromProjectV2Event' AS removes,
    coalesce(previous_status, '') AS source, if(removes, '', coalesce(status, '')) AS target,
    row_number() OVER timeline AS place, lag(target, 1, '') OVER timeline AS standing,
    coalesce(created_at IN (lag(created_at) OVER timeline, lead(created_at) OVER timeline), false) AS is_tied
  FROM events WHERE is_among(type, ['ProjectV2ItemStatusChangedEvent', 'RemovedFromProjectV2Event']) AND board_id IS NOT NULL AND created_at IS NOT NULL
  WINDOW timeline AS (PARTITION BY item_id, board_id ORDER BY created_at, position, id)
), chained AS (
  SELECT item_id, board_id, created_at, 0 AS turn, arg_min(standing, place) AS standing,
    list({'place': place, 'removes': removes, 'source': source, 'target': target}) AS rest
  FROM said WHERE is_tied GROUP BY item_id, board_id, created_at
  UNION ALL
  SELECT item_id, board_id, created_at, turn + 1, chosen.target, list_filter(rest, lambda o: o.place <> chosen.place)
  FROM (SELECT *, rest[list_grade_up(list_transform(rest, lambda e: chain_rank(e, rest, standing)))[1]] AS chosen FROM chained WHERE len(rest) > 0)
)
SELECT item_id, board_id, created_at, 1 AS turn, nullif(target, '') AS status FROM said WHERE NOT is_tied
UNION ALL
SELECT item_id, board_id, created_at, turn, nullif(standing, '') FROM chained WHERE turn > 0;
