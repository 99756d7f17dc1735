SELECT query, count(*) AS matches, min(first_found_at) AS first_found_at, max(last_found_at) AS last_found_at
FROM scout.sightings WHERE repository_id IN (SELECT id FROM picked) GROUP BY query ORDER BY query
