-- Moves rows to the new ids in the table moved.
UPDATE scout.repositories r SET scraped_at = least(r.scraped_at, old.scraped_at)
    FROM moved JOIN scout.repositories old ON old.id = old_id WHERE r.id = new_id;
DELETE FROM scout.repositories WHERE id IN (SELECT old_id FROM moved WHERE new_id IN (SELECT id FROM scout.repositories));
UPDATE scout.repositories SET id = new_id FROM moved WHERE id = old_id;
DELETE FROM scout.readmes WHERE repository_id IN (SELECT old_id FROM moved WHERE new_id IN (SELECT repository_id FROM scout.readmes));
UPDATE scout.readmes SET repository_id = new_id FROM moved WHERE repository_id = old_id;
DELETE FROM scout.sightings s USING moved, scout.sightings kept WHERE s.repository_id = old_id AND kept.repository_id = new_id AND kept.query = s.query;
UPDATE scout.sightings SET repository_id = new_id FROM moved WHERE repository_id = old_id;
DELETE FROM scout.repo_snapshots s USING moved, scout.repo_snapshots kept
    WHERE s.repository_id = old_id AND kept.repository_id = new_id AND kept.taken_at = s.taken_at;
UPDATE scout.repo_snapshots SET repository_id = new_id FROM moved WHERE repository_id = old_id;
