SELECT t.name, 'already synced; repositories stored: ' || count(r.id) AS evidence
FROM targets t LEFT JOIN repositories r ON lower(t.name) IN (lower(r.name), lower(split_part(r.name, '/', 1)))
GROUP BY t.name ORDER BY lower(t.name)
