SELECT b.label AS board, status, item, $title AS title, is_archived, started_at, ended_at,
  greatest(0, hours_between(started_at, coalesce(ended_at, $now))) / 24 AS days, coalesce(s.url, b.url) AS url
FROM stays s JOIN labelled_boards b ON b.id = board_id WHERE $condition
