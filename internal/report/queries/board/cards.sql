SELECT b.label, status, category, item, $title, type, started_at,
  if(started_at > $now, 0, hours_between(started_at, $now) / 24), board_id, coalesce(s.url, b.url),
  category = 'in_progress' AND NOT s.is_closed AS is_in_progress
FROM stays s LEFT JOIN options USING (board_id, status) JOIN labelled_boards b ON b.id = board_id
WHERE ended_at IS NULL AND NOT is_archived
ORDER BY $board_order, started_at, item, card_id
