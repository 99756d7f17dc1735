-- A pattern is proposed where some repository often has no other approval.
, said AS (
  SELECT p.id, p.repository_id, unnest([$matched_patterns]) AS pattern
  FROM (SELECT item_id, author_id, body FROM comments UNION ALL SELECT pull_request_id, author_id, body FROM reviews WHERE state = 'COMMENTED') c
    JOIN pull_requests p ON p.id = c.item_id
  WHERE c.author_id IN (SELECT id FROM people) AND c.author_id IS DISTINCT FROM p.author_id
), uses AS (
  SELECT pattern, repository_id, count(DISTINCT id) AS pulls,
    count(DISTINCT id) FILTER (id NOT IN (SELECT pull_request_id FROM reviews WHERE state = 'APPROVED')) AS unapproved
  FROM said WHERE pattern IS NOT NULL GROUP BY ALL
)
SELECT pattern AS name,
  'said by someone other than the author on ' || sum(pulls) || ' pull requests, of which ' || sum(unapproved) || ' have no approving review' AS evidence
FROM uses JOIN (SELECT repository_id, count(*) AS total FROM pull_requests GROUP BY ALL) USING (repository_id)
GROUP BY pattern HAVING bool_or(unapproved >= 5 AND unapproved * 10 >= total)
ORDER BY sum(unapproved) DESC, pattern
