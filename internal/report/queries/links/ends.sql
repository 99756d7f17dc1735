WITH held AS MATERIALIZED (
  FROM $links WHERE type IN ($types)
), named AS (
  SELECT id, max(name) AS name FROM (SELECT target_id AS id, target_name AS name FROM held UNION ALL SELECT item_id, NULL FROM held) GROUP BY id
), ends AS (
  SELECT id, coalesce(repository || '#' || number, name) AS item, title, url,
    if(number IS NOT NULL, if(closed_at IS NULL, 'OPEN', 'CLOSED'), NULL) AS state,
    number IS NOT NULL AND ($is_wanted) IS TRUE AS is_wanted, closed_at, repository, number,
    closed_at IS NOT NULL AND NOT is_completed AS is_dropped
  FROM named LEFT JOIN issue_flow USING (id)
)
