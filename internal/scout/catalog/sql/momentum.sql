-- The gain since the oldest snapshot of the last 7 days, or else since the nearest one before them.
-- One from the last half day, as when a poll follows a crawl, is used only if there is no other.
SELECT id,
    coalesce(arg_max(gain, days) FILTER (days BETWEEN 0.5 AND 7), arg_min(gain, days) FILTER (days > 7), arg_max(gain, days)) AS gain,
    coalesce(max(days) FILTER (days BETWEEN 0.5 AND 7), min(days) FILTER (days > 7), max(days)) AS days
FROM ({histories}) WHERE days > 0 GROUP BY id
