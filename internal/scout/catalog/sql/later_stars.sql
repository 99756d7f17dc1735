SELECT count(*) FROM picked
WHERE id IN (SELECT repository_id FROM scout.repo_snapshots WHERE stars IS NOT NULL GROUP BY ALL HAVING min(taken_at) > {cutoff})
