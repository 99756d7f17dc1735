-- The items that passes must know. The format's argument is their table.
-- $1 and $2 pair repositories with their floors, and $4 has those whose boards were swept.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS repository_id, unnest($2::VARCHAR[])::TIMESTAMP AS floor)
SELECT id, repository_id, number, fingerprint, false AS is_pending, state = 'OPEN' AS is_open, link_types
FROM %[1]s JOIN wanted USING (repository_id) LEFT JOIN (
  SELECT item_id AS id, list(type) AS link_types FROM links WHERE item_id IN (SELECT id FROM %[1]s WHERE state = 'OPEN') GROUP BY item_id
) USING (id)
WHERE state = 'OPEN' OR updated_at >= floor
UNION ALL
SELECT item_id, repository_id, number, '', true, false, NULL
FROM pending_items JOIN wanted USING (repository_id) WHERE stream = $3
UNION ALL
SELECT item_id, repository_id, number, '', true, false, NULL FROM cards
WHERE repository_id IN (SELECT unnest($4::VARCHAR[])) AND type = $5 AND item_id NOT IN (SELECT id FROM %[1]s)
AND board_id IN (SELECT id FROM boards WHERE gone_at IS NULL)
