-- title: Status spans or link intervals end before they start
-- severity: error
-- kind: model
-- remedy: run `hubtally sync --refetch`; if that does not help, report it as a fault in hubtally
SELECT coalesce(item.subject, span.id) AS subject, item.repository_id, concat(what, ' runs from ', started_at, ' back to ', ended_at) AS detail
FROM (
  SELECT coalesce(item_id, card_id) AS id, concat('its time in ', status) AS what, started_at, ended_at FROM status_spans
  UNION ALL SELECT item_id, concat('its ', type, ' link'), started_at, ended_at FROM link_intervals
) span
LEFT JOIN checked_items item USING (id)
WHERE ended_at < started_at
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.id AND list_contains(missing_from, 'events'))
