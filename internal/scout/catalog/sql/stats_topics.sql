SELECT topic, count(*) AS repositories, count(*) FILTER (age_tier = 'Emerging') AS emerging, count(*) FILTER (age_tier = 'Growing') AS growing,
    count(*) FILTER (age_tier = 'Established') AS established, avg(potential_score) AS mean_score
FROM (SELECT unnest(topics) AS topic, age_tier, potential_score FROM picked)
GROUP BY ALL ORDER BY repositories DESC, topic LIMIT 15
