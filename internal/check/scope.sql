-- Every built-in check runs below this clause, which narrows it to what a sync touched.
WITH
parentless_rows(parent, child, noun) AS NOT MATERIALIZED ($parentless),
checked_repositories AS NOT MATERIALIZED (FROM repositories WHERE $everything OR id IN ($repositories)),
checked_items AS NOT MATERIALIZED (
  SELECT item.*, coalesce(repository.name, item.repository_id) || '#' || item.number AS subject
  FROM (
    SELECT id, repository_id, number, state, comment_count, review_count, commit_count, link_count, 'pulls' AS stream FROM pull_requests
    UNION ALL
    SELECT id, repository_id, number, state, comment_count, NULL, NULL, link_count, 'issues' FROM issues
  ) item
  LEFT JOIN repository_names() repository ON repository.id = item.repository_id
  WHERE $everything OR item.repository_id IN ($repositories)
),
checked_boards AS NOT MATERIALIZED (
  SELECT *, concat(owner, ' board ', number, ' (', title, ')') AS subject
  FROM boards
  WHERE $everything OR owner_id IN (SELECT owner_id FROM checked_repositories)
    OR id IN (SELECT board_id FROM cards WHERE repository_id IN ($repositories))
)
