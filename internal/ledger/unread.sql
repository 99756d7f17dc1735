-- Why no week can be trusted, if anything says so. A gap with no repository is about an owner or a name, and may hide repositories that count.
SELECT subject || ' could not be read' FROM gaps
WHERE is_retryable AND stream IN ('pulls', 'issues', 'all')
  AND (repository_id IN (SELECT id FROM counted) OR (repository_id IS NULL AND $1 IN ('', lower(split_part(subject, '/', 1)))))
UNION ALL
SELECT 'no sync has listed the repositories of ' || name FROM targets t
WHERE kind <> 'Repository' AND $1 IN ('', lower(name))
  AND NOT EXISTS (FROM repositories WHERE owner_id = t.id) AND NOT EXISTS (FROM runs WHERE outcome = 'complete' AND list_contains(targets, t.name))
ORDER BY 1
