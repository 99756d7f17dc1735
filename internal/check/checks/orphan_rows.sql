-- title: Rows have no parent
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, or `hubtally sync --refetch`
-- Most rows with no parent cannot be traced to a repository, so only a check of the whole warehouse looks for those.
WITH item_children AS (
  SELECT item_id AS parent, 'comments' AS child FROM comments
  UNION ALL SELECT item_id, 'events' FROM events
  UNION ALL SELECT item_id, 'item_labels' FROM item_labels
  UNION ALL SELECT item_id, 'item_assignees' FROM item_assignees
  UNION ALL SELECT item_id, 'links' FROM links
  UNION ALL SELECT pull_request_id, 'reviews' FROM reviews
  UNION ALL SELECT pull_request_id, 'review_comments' FROM review_comments
  UNION ALL SELECT pull_request_id, 'review_requests' FROM review_requests
  UNION ALL SELECT pull_request_id, 'pull_request_commits' FROM pull_request_commits
), board_children AS (
  SELECT board_id AS parent, 'cards' AS child FROM cards
  UNION ALL SELECT board_id, 'board_fields' FROM board_fields
  UNION ALL SELECT board_id, 'board_options' FROM board_options
), repository_children AS (
  SELECT repository_id AS parent, 'commits' AS child FROM commits
  UNION ALL SELECT repository_id, 'releases' FROM releases
  UNION ALL SELECT repository_id, 'labels' FROM labels
), untraceable AS (
  SELECT *, 'item' AS noun FROM item_children ANTI JOIN checked_items item ON item.id = parent
  UNION ALL SELECT *, 'board' FROM board_children ANTI JOIN boards ON boards.id = parent
  UNION ALL SELECT *, 'repository' FROM repository_children ANTI JOIN repositories ON repositories.id = parent
), orphans AS (
  SELECT parent, child, noun, NULL::VARCHAR AS repository_id FROM untraceable, whole_warehouse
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
