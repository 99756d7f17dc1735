SELECT low AS score_from, low + 10 AS score_to, count(bucket) AS repositories FROM range(0, 100, 10) t(low)
LEFT JOIN (SELECT least(90, floor(potential_score / 10) * 10) AS bucket FROM picked WHERE potential_score IS NOT NULL) ON bucket = low
GROUP BY ALL ORDER BY 1
