-- title: Items, cards, boards, repositories or accounts are stored twice
-- severity: error
-- kind: collection
-- remedy: run `hubtally sync --refetch`; if that does not help, report it as a fault in hubtally
SELECT min(subject) AS subject, min(repository_id) AS repository_id, concat('the ', noun, ' is stored ', count(*), ' times') AS detail
FROM (
  SELECT id, 'item' AS noun, subject, repository_id FROM checked_items
  UNION ALL SELECT id, 'repository', name, id FROM checked_repositories
  UNION ALL SELECT id, 'board', subject, NULL FROM checked_boards
  UNION ALL SELECT id, 'account', login, NULL FROM actors
  UNION ALL SELECT id, 'card', coalesce(item_name, title, id), repository_id FROM cards WHERE board_id IN (SELECT id FROM checked_boards)
)
GROUP BY id, noun
HAVING count(*) > 1
