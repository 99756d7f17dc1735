WITH held AS MATERIALIZED (
  FROM link_intervals WHERE ended_at IS NULL AND type IN ($types)
), named AS (
  SELECT id, max(name) AS name FROM (SELECT target_id AS id, target_name AS name FROM held UNION ALL SELECT item_id, NULL FROM held) GROUP BY id
), ends AS (
  SELECT id, if(is_shown, coalesce(repository || '#' || number, name), NULL) AS item, if(is_shown, title, NULL) AS title, if(is_shown, url, NULL) AS url,
    if(is_shown AND number IS NOT NULL, if(closed_at IS NULL, 'OPEN', 'CLOSED'), NULL) AS state,
    number IS NOT NULL AND ($is_wanted) IS TRUE AS is_wanted, closed_at, if(is_shown, repository, NULL) AS repository, number,
    is_shown AND closed_at IS NOT NULL AND NOT is_completed AS is_dropped
  FROM (SELECT *, $is_shown AS is_shown FROM named LEFT JOIN issue_flow USING (id))
)
