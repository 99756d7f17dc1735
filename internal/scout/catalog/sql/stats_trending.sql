SELECT name, arg_max(s.stars, taken_at) - arg_min(s.stars, taken_at) AS stars_gained, arg_max(s.stars, taken_at) AS stars
FROM picked JOIN scout.repo_snapshots s ON repository_id = id WHERE taken_at BETWEEN now - INTERVAL 7 DAY AND now
GROUP BY id, name HAVING stars_gained > 0 ORDER BY stars_gained DESC, name LIMIT 10
