-- title: Intervals of one link overlap
-- severity: error
-- kind: model
-- remedy: run `hubtally sync --refetch`; if that does not help, report it as a fault in hubtally
-- An interval with an unknown start is certain only of its last moment: its end, or the far future while it is open.
WITH intervals AS (
  SELECT item_id, type, target_id, coalesce(started_at, ended_at, TIMESTAMP '9999-01-01') AS held_at,
    max(coalesce(ended_at, 'infinity')) OVER (
      PARTITION BY item_id, type, target_id ORDER BY held_at, ended_at NULLS LAST
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS earlier_end
  FROM link_intervals
  WHERE target_id IS NOT NULL
)
SELECT coalesce(item.subject, item_id) AS subject, item.repository_id,
  concat('its ', type, ' link to ', coalesce(target.subject, target_id), ' holds twice at once') AS detail
FROM intervals
LEFT JOIN checked_items item ON item.id = item_id
LEFT JOIN checked_items target ON target.id = target_id
WHERE held_at < earlier_end
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.id AND list_contains(missing_from, 'events'))
