SELECT status AS name, default_category(status) AS evidence FROM status_columns() c JOIN boards b ON b.id = c.board_id
WHERE b.gone_at IS NULL GROUP BY status ORDER BY min(position), status LIMIT 200
