-- title: Board columns have no category
-- severity: warning
-- kind: model
-- remedy: list each under `statuses` in the config, as new, in_progress or done
SELECT coalesce(board.subject, span.board_id, 'a hidden board') AS subject, NULL::VARCHAR AS repository_id,
  concat('"', status, '" has no category; cards that were in it: ', count(DISTINCT coalesce(item_id, card_id))) AS detail
FROM status_spans span
LEFT JOIN checked_boards board ON board.id = span.board_id
WHERE category = 'undefined' AND status IS NOT NULL
GROUP BY span.board_id, board.subject, status
