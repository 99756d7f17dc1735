-- title: Boards have events but no cards
-- severity: warning
-- kind: collection
-- remedy: check that the token can read the cards, then run `hubtally sync`; GitHub may also have left out the removals
WITH empty_boards AS (
  FROM checked_boards board
  WHERE swept_at IS NOT NULL AND gone_at IS NULL
    AND NOT EXISTS (FROM cards WHERE board_id = board.id)
    AND NOT EXISTS (FROM gaps WHERE subject_id = board.id)
    AND NOT EXISTS (FROM gaps WHERE subject_id = board.owner_id AND stream IN ('boards', 'all'))
), never_removed AS (
  SELECT board.id, board.subject, event.item_id
  FROM events event
  JOIN empty_boards board ON board.id = event.board_id
  WHERE NOT EXISTS (FROM card_changes seen WHERE seen.board_id = board.id AND seen.item_id = event.item_id AND seen.change = 'removed')
  GROUP BY ALL
  HAVING arg_max(event.type, (event.created_at, event.position)) <> 'RemovedFromProjectV2Event'
)
SELECT subject, NULL::VARCHAR AS repository_id, concat('items that were added and never removed: ', count(*)) AS detail
FROM never_removed
GROUP BY id, subject
