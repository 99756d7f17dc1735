-- Every thread, with the columns that the filters read. It has none of the joins over comments that the reports' models have.
SELECT t.* REPLACE (if(closed_at > as_of(), 'open', lower(state)) AS state, if(closed_at <= as_of() AND state <> 'OPEN', closed_at, NULL) AS closed_at),
  r.name AS repository, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot
FROM (
  SELECT i.*, coalesce(l.labels, []) AS labels, NULL AS category
  FROM (
    SELECT 'pull_request' AS kind, id, repository_id, number, title, body, url, state, author_id, author_association, created_at, closed_at FROM pull_requests
    UNION ALL
    SELECT 'issue', id, repository_id, number, title, body, url, state, author_id, author_association, created_at, closed_at FROM issues
  ) i LEFT JOIN (SELECT item_id, list(name) AS labels FROM item_labels GROUP BY item_id) l ON l.item_id = i.id
  UNION ALL
  SELECT 'discussion', id, repository_id, number, title, body, url, state, author_id, author_association, created_at, closed_at, coalesce(labels, []), category
  FROM discussions
) t LEFT JOIN repository_names() r ON r.id = t.repository_id LEFT JOIN logins() a ON a.id = t.author_id
WHERE created_at <= as_of()
