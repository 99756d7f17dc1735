-- The snapshots of a list of repositories, up to the cutoff.
FROM scout.repo_snapshots WHERE repository_id IN (SELECT unnest(?::VARCHAR[])) AND taken_at <= {cutoff} ORDER BY taken_at
