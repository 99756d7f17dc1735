UPDATE scout.repositories SET snapshot_at = greatest(snapshot_at, newest)
FROM (SELECT repository_id, max(taken_at) AS newest FROM new_snapshots GROUP BY ALL) WHERE id = repository_id;

-- Last, since it gives the number of new snapshots.
INSERT INTO scout.repo_snapshots SELECT DISTINCT ON (repository_id, taken_at) *
FROM new_snapshots ANTI JOIN scout.repo_snapshots USING (repository_id, taken_at);
