SELECT login AS name,
  coalesce('commented within a minute of the opening on ' || instant || ' of ' || items || ' items', 'named like a machine')
  || concat('; pull requests: ' || nullif((SELECT count(*) FROM pull_requests WHERE author_id = m.id), 0),
    '; reviews: ' || nullif((SELECT count(*) FROM reviews WHERE author_id = m.id), 0),
    '; comments: ' || nullif((SELECT count(*) FROM comments WHERE author_id = m.id), 0),
    '; commits: ' || nullif((SELECT count(*) FROM commits WHERE author_id = m.id), 0),
    '; releases: ' || nullif((SELECT count(*) FROM releases WHERE author_id = m.id), 0)) AS evidence
FROM machines m ORDER BY lower(login)
