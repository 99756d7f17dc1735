SELECT count(*) AS matches, sha256(coalesce(string_agg(lower(name) || chr(10), '' ORDER BY lower(name)), '')) AS names_sha256,
    min(checked_at) AS checked_from, max(checked_at) AS checked_to,
    count(*) FILTER (id NOT IN (SELECT repository_id FROM scout.sightings)) AS without_query
FROM picked
