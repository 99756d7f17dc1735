-- A repository whose first pass is unfinished is listed too, with no stream.
SELECT r.name AS repository, c.stream, c.covered_from, c.covered_to, c.includes_open, r.gone_at
FROM repositories r LEFT JOIN coverage c ON c.repository_id = r.id
ORDER BY lower(r.name), c.stream
