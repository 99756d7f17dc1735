SELECT shard, started_at, finished_at, outcome, matches, found, found / nullif(matches, 0) AS coverage, errors
FROM scout.crawl_runs WHERE query = ? ORDER BY id
