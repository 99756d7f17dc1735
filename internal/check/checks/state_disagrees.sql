-- title: Items have a state that their events do not lead to
-- severity: warning
-- kind: collection
-- remedy: none if `hubtally sync --refetch` changes nothing: GitHub's own timeline lacks the event
WITH latest AS (
  SELECT item_id, arg_max(type, (created_at, position)) AS type
  FROM events
  WHERE type IN ('ClosedEvent', 'MergedEvent', 'ReopenedEvent') AND ($everything OR item_id IN (SELECT id FROM checked_items))
  GROUP BY item_id
)
SELECT item.subject, item.repository_id,
  concat('it is ', lower(item.state), ', but ', coalesce('its last change of state is a ' || latest.type, 'no event closes it')) AS detail
FROM checked_items item
LEFT JOIN latest ON latest.item_id = item.id
WHERE (item.state = 'OPEN') <> (coalesce(latest.type, 'ReopenedEvent') = 'ReopenedEvent')
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.id AND (is_retryable OR list_contains(missing_from, 'events')))
