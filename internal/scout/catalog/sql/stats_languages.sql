SELECT primary_language AS language, count(*) AS repositories, sum(stars)::BIGINT AS stars, avg(potential_score) AS mean_score
FROM picked WHERE language IS NOT NULL
GROUP BY ALL ORDER BY repositories DESC, language LIMIT 15
