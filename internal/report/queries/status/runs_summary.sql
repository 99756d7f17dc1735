SELECT started_at AS started, outcome, new, changed, deleted, gaps, requests, points
FROM ($complete) ORDER BY id DESC LIMIT 5
