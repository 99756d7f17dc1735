-- title: Items hold fewer comments, reviews or commits than GitHub counts
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
-- A sync stores each count with its list, and writes a gap if the list is shorter. So a shortfall with no gap is a loss.
WITH stored AS (
  SELECT id, count(*) FILTER (child = 'comment') AS comments, count(*) FILTER (child = 'review') AS reviews,
    count(*) FILTER (child = 'commit') AS commits, count(*) FILTER (child = 'inline') AS inline_comments, sum(inline_count)::BIGINT AS inline_count
  FROM (
    SELECT item_id AS id, 'comment' AS child, NULL::BIGINT AS inline_count FROM comments
    UNION ALL SELECT pull_request_id, 'review', comment_count FROM reviews
    UNION ALL SELECT pull_request_id, 'commit', NULL FROM pull_request_commits
    UNION ALL SELECT pull_request_id, 'inline', NULL FROM review_comments
  )
  WHERE $everything OR id IN (SELECT id FROM checked_items)
  GROUP BY id
), compared AS (
  SELECT id, subject, repository_id, unnest(['comments', 'reviews', 'commits', 'inline comments']) AS children,
    unnest([comment_count, review_count, least(coalesce(commit_count, 0), 250), inline_count]) AS expected,
    unnest([comments, reviews, commits, inline_comments]) AS stored
  FROM checked_items LEFT JOIN stored USING (id)
)
SELECT subject, repository_id, concat(coalesce(stored, 0), ' of ', expected, ' ', children, ' are stored') AS detail
FROM compared
WHERE coalesce(stored, 0) < expected AND NOT EXISTS (FROM gaps WHERE subject_id = compared.id)
