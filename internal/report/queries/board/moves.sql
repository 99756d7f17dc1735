-- How many cards each column gained on each day. Moves before the range count on its first day.
SELECT board_id, status, greatest($day, $first_day), sum(delta)::BIGINT
FROM (SELECT board_id, status, unnest([started_at, ended_at]) AS moved_at, unnest([1, -1]) AS delta FROM stays)
WHERE $is_before_end GROUP BY ALL
