-- title: Cards are in two columns at once
-- severity: error
-- kind: model
-- remedy: run `hubtally sync --refetch`; if that does not help, report it as a fault in hubtally
WITH spans AS (
  SELECT coalesce(item_id, card_id) AS id, status, started_at,
    max(coalesce(ended_at, 'infinity')) OVER (
      PARTITION BY coalesce(item_id, card_id), board_id ORDER BY started_at, ended_at NULLS LAST
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS earlier_end
  FROM status_spans
  WHERE board_id IS NOT NULL AND started_at IS NOT NULL
)
SELECT coalesce(item.subject, spans.id) AS subject, item.repository_id,
  concat('it enters ', status, ' at ', started_at, ' without leaving the column before') AS detail
FROM spans
LEFT JOIN checked_items item USING (id)
WHERE started_at < earlier_end
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.id AND list_contains(missing_from, 'events'))
