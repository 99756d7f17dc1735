-- This follows the WITH clause that has stays, options and labelled_boards.
, totals AS (
  SELECT board_id, status, count(*) FILTER (is_there AND NOT is_archived) AS cards, count(*) FILTER (is_there AND is_archived) AS archived,
    count(days) AS finished, quantile_cont(days, [0.5, 0.9]) AS days
  FROM (
    SELECT board_id, status, ended_at IS NULL AS is_there, is_archived, if($finished, hours_between(started_at, ended_at) / 24, NULL) AS days FROM stays
    UNION ALL BY NAME SELECT board_id, status FROM options
  ) GROUP BY ALL
)
SELECT b.label, status, category, cards, archived, finished, days[1], days[2], board_id, b.url
FROM totals LEFT JOIN status_categories('totals') USING (board_id, status) LEFT JOIN options USING (board_id, status)
JOIN labelled_boards b ON b.id = board_id
ORDER BY $board_order
