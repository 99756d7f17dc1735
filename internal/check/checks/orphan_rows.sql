-- title: Rows have no parent
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
-- Most rows with no parent cannot be traced to a repository, so only a check of the whole warehouse looks for those.
WITH orphans AS (
  SELECT parent, child, noun, NULL::VARCHAR AS repository_id FROM parentless_rows
    WHERE $everything AND child NOT IN ('pull_requests', 'issues', 'card_values') -- these are traced below
  UNION ALL SELECT repository_id, if(stream = 'pulls', 'pull_requests', 'issues'), 'repository', repository_id
    FROM checked_items item ANTI JOIN repositories ON repositories.id = item.repository_id
  UNION ALL SELECT review_id, 'review_comments', 'review', item.repository_id
    FROM review_comments JOIN checked_items item ON item.id = pull_request_id ANTI JOIN reviews ON reviews.id = review_id
    WHERE review_id IS NOT NULL
  UNION ALL SELECT card_id, 'card_values', 'card', NULL
    FROM card_values JOIN checked_boards board ON board.id = board_id ANTI JOIN cards ON cards.id = card_id
)
SELECT noun || ' ' || parent AS subject, repository_id, concat('it is not stored, but ', child, ' has ', count(*), ' of its rows') AS detail
FROM orphans
GROUP BY noun, parent, child, repository_id
