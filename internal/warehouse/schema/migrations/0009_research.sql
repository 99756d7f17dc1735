-- A README of one short line may be the path that a symbolic link holds, so the next crawl reads it again.
UPDATE scout.repositories SET needs_enrichment = true
WHERE id IN (SELECT repository_id FROM scout.readmes WHERE length(text) < 500 AND NOT contains(text, chr(10)) AND text NOT LIKE '#%');
