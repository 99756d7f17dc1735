-- The repositories that existed at the cutoff. Those with a later snapshot get the counts of the last one before it, else of their oldest.
SELECT r.* REPLACE (
    if(past.counts IS NULL, r.stars, past.counts.stars) AS stars,
    if(past.counts IS NULL, r.forks, past.counts.forks) AS forks,
    if(past.counts IS NULL, r.open_issues, past.counts.open_issues) AS open_issues,
    CASE WHEN gone_at <= {cutoff} THEN gone_at END AS gone_at)
FROM scout.repositories r LEFT JOIN (
    SELECT repository_id, coalesce(arg_max(counts, taken_at) FILTER (taken_at <= {cutoff}), arg_min(counts, taken_at)) AS counts
    FROM (
        SELECT repository_id, taken_at, struct_pack(stars, forks, open_issues) AS counts FROM scout.repo_snapshots
        WHERE stars IS NOT NULL AND repository_id IN (SELECT repository_id FROM scout.repo_snapshots WHERE taken_at > {cutoff})
    ) GROUP BY repository_id
) past ON repository_id = id
WHERE created_at IS NULL OR created_at <= {cutoff}
