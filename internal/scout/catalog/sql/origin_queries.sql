SELECT query, count(picked.id) AS matches, count(*) AS stored, min(first_found_at) AS first_found_at, max(last_found_at) AS last_found_at
FROM scout.sightings LEFT JOIN picked ON picked.id = repository_id GROUP BY query HAVING count(picked.id) > 0 ORDER BY query
