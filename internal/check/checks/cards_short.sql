-- title: Boards hold fewer cards than GitHub counts
-- severity: warning
-- kind: collection
-- remedy: run `hubtally sync` again; a card may have been moved while the board was read
-- The count and the cards are read at different moments, so this is no error.
SELECT board.subject, NULL::VARCHAR AS repository_id, concat(coalesce(stored.total, 0), ' of ', board.card_count, ' cards are stored') AS detail
FROM checked_boards board
LEFT JOIN (SELECT board_id, count(*) AS total FROM cards GROUP BY board_id) stored ON stored.board_id = board.id
WHERE (SELECT shard FROM collector) IS NULL AND board.swept_at IS NOT NULL AND board.gone_at IS NULL AND coalesce(stored.total, 0) < board.card_count
  AND NOT EXISTS (FROM gaps WHERE subject_id = board.id)
  AND NOT EXISTS (FROM gaps WHERE subject_id = board.owner_id AND stream IN ('boards', 'all'))
