-- title: Cards have lost field values
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
SELECT coalesce(card.item_name, card.title, card.id) AS subject, card.repository_id,
  concat(coalesce(stored.total, 0), ' of ', card.value_count, ' values are stored on ', board.subject) AS detail
FROM cards card
JOIN checked_boards board ON board.id = card.board_id
LEFT JOIN (SELECT card_id, count(*) AS total FROM card_values GROUP BY card_id) stored ON stored.card_id = card.id
WHERE coalesce(stored.total, 0) < card.value_count
