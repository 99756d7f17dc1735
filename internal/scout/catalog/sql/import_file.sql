-- Completes the repositories of a file of snapshots from their snapshots.
UPDATE new_repositories SET owner = split_part(name, '/', 1), stars = s.stars, forks = s.forks,
    scraped_at = oldest, checked_at = newest, is_imported = true, needs_enrichment = true
FROM (
    SELECT repository_id, arg_max(stars, taken_at) AS stars, arg_max(forks, taken_at) AS forks, min(taken_at) AS oldest, max(taken_at) AS newest
    FROM new_snapshots GROUP BY ALL
) s WHERE id = repository_id;
