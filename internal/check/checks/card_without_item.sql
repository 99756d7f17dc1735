-- title: Cards name items that are not stored
-- severity: warning
-- kind: collection
-- remedy: run `hubtally sync`; the item may be newer than the last one, or hidden
SELECT coalesce(card.item_name, card.item_id) AS subject, card.repository_id, 'it has a card on ' || board.subject AS detail
FROM cards card
JOIN checked_boards board ON board.id = card.board_id AND board.gone_at IS NULL
JOIN checked_repositories repository ON repository.id = card.repository_id AND repository.gone_at IS NULL
JOIN coverage ON coverage.repository_id = repository.id AND coverage.stream = if(card.type = 'ISSUE', 'issues', 'pulls')
WHERE card.item_id IS NOT NULL
  AND NOT EXISTS (FROM checked_items item WHERE item.id = card.item_id)
  AND NOT EXISTS (FROM gaps WHERE subject_id = card.item_id)
  AND NOT EXISTS (FROM gaps WHERE subject_id = repository.id AND gaps.stream IN (coverage.stream, 'boards', 'all'))
