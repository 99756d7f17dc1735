-- Finds the id that each new row is to be stored under: its own if that is stored, else that of a row of the
-- same name, stored or new. As in a crawl, another creation day means that the name was taken over.
CREATE TEMP TABLE matches AS
WITH candidates AS (
    SELECT id, name, created_at, checked_at, true AS is_stored FROM scout.repositories
    UNION ALL SELECT id, name, created_at, checked_at, id IN (SELECT id FROM scout.repositories) FROM new_repositories
)
SELECT n.id AS source_id, first(c.id ORDER BY c.is_stored DESC, (c.is_stored AND c.id = n.id) DESC, c.checked_at DESC, c.id) AS target_id
FROM new_repositories n JOIN candidates c ON lower(c.name) = lower(n.name)
WHERE coalesce(abs(epoch(c.created_at) - epoch(n.created_at)) < 86400, true) GROUP BY n.id;

UPDATE new_snapshots SET repository_id = target_id FROM matches WHERE repository_id = source_id;
UPDATE new_readmes SET repository_id = target_id FROM matches WHERE repository_id = source_id;
UPDATE new_sightings SET repository_id = target_id FROM matches WHERE repository_id = source_id;

CREATE TEMP TABLE incoming AS
SELECT n.* REPLACE (target_id AS id, min(scraped_at) OVER (PARTITION BY target_id) AS scraped_at)
FROM new_repositories n JOIN matches ON source_id = n.id
QUALIFY row_number() OVER (PARTITION BY target_id ORDER BY checked_at DESC, source_id) = 1;

-- A file of snapshots may round a creation time or change a name's case, so what is stored stands.
UPDATE incoming n SET name = r.name, owner = r.owner, created_at = coalesce(r.created_at, n.created_at)
FROM scout.repositories r, matches WHERE r.id = n.id AND target_id = n.id AND starts_with(source_id, 'import:');

CREATE TEMP TABLE fresher AS
SELECT id, coalesce(n.checked_at > r.checked_at, r.checked_at IS NULL AND n.checked_at IS NOT NULL) AS in_summary,
    coalesce(n.enriched_at > r.enriched_at, r.enriched_at IS NULL AND (n.enriched_at IS NOT NULL OR in_summary)) AS in_details
FROM incoming n JOIN scout.repositories r USING (id);
