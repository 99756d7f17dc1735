SELECT login AS name,
  coalesce('answered within a minute on ' || instant || ' of ' || items || ' items, with a median of ' || usual_seconds::BIGINT || ' s',
    'named like a machine')
  || concat('; pull requests: ' || nullif((SELECT count(*) FROM pull_requests WHERE author_id = m.id), 0),
    '; reviews: ' || nullif((SELECT count(*) FROM reviews WHERE author_id = m.id), 0),
    '; comments: ' || nullif((SELECT count(*) FROM comments WHERE author_id = m.id), 0),
    '; commits: ' || nullif((SELECT count(*) FROM commits WHERE author_id = m.id), 0),
    '; releases: ' || nullif((SELECT count(*) FROM releases WHERE author_id = m.id), 0)) AS evidence
FROM machines m ORDER BY lower(login)
