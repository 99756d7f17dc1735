-- title: Items hold fewer links than GitHub counts
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
SELECT item.subject, item.repository_id, concat(coalesce(stored.total, 0), ' of ', item.link_count, ' links are stored') AS detail
FROM checked_items item
LEFT JOIN (SELECT item_id, count(*) AS total FROM links GROUP BY item_id) stored ON stored.item_id = item.id
WHERE item.link_count > 0 AND coalesce(stored.total, 0) < item.link_count
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.id)
  AND NOT EXISTS (FROM gaps WHERE subject_id = item.repository_id AND stream IN ('links', 'all'))
