-- title: Items hold fewer comments, reviews or commits than GitHub counts
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
-- A sync stores each count with its list, and writes a gap if the list is shorter. So a shortfall with no gap is a loss.
WITH expected AS (
  SELECT id, 'comments' AS children, comment_count AS total FROM checked_items
  UNION ALL SELECT id, 'reviews', review_count FROM checked_items
  UNION ALL SELECT id, 'commits', least(commit_count, 250) FROM checked_items WHERE commit_count > 0
  UNION ALL SELECT pull_request_id, 'inline comments', sum(comment_count)::BIGINT FROM reviews
    WHERE pull_request_id IN (SELECT id FROM checked_items) GROUP BY pull_request_id
), stored AS (
  SELECT id, children, count(*) AS total
  FROM (
    SELECT item_id AS id, 'comments' AS children FROM comments
    UNION ALL SELECT pull_request_id, 'reviews' FROM reviews
    UNION ALL SELECT pull_request_id, 'commits' FROM pull_request_commits
    UNION ALL SELECT pull_request_id, 'inline comments' FROM review_comments
  )
  WHERE id IN (SELECT id FROM checked_items)
  GROUP BY ALL
)
SELECT item.subject, item.repository_id, concat(coalesce(stored.total, 0), ' of ', expected.total, ' ', children, ' are stored') AS detail
FROM expected
LEFT JOIN stored USING (id, children)
JOIN checked_items item USING (id)
WHERE coalesce(stored.total, 0) < expected.total AND NOT EXISTS (FROM gaps WHERE subject_id = item.id)
