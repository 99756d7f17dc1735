-- The repositories at the cutoff. If anything came after it, the stored scores may rest on that, so they are worked out afresh.
SELECT r.* REPLACE (
    coalesce(s.score, r.potential_score) AS potential_score,
    if(s.id IS NULL, r.age_tier, s.age_tier) AS age_tier,
    coalesce(s.maturity_tier, r.maturity_tier) AS maturity_tier)
FROM ({repositories}) r LEFT JOIN (
    FROM ({scores})
    WHERE EXISTS (FROM scout.repo_snapshots WHERE taken_at > {cutoff}) OR EXISTS (FROM scout.repositories WHERE created_at > {cutoff} OR gone_at > {cutoff})
) s ON s.id = r.id
