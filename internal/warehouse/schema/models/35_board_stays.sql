-- Each stay of a card in a column of the given boards, with its issue or pull request.
-- A card that is in no column at as_of() gets a stay with a null status. A draft has the empty text as its repository_id.
CREATE OR REPLACE MACRO board_stays(board_ids) AS TABLE
WITH spans AS MATERIALIZED (FROM status_spans WHERE list_contains(board_ids, board_id)), members AS (
  SELECT board_id, item_id, id AS card_id FROM cards WHERE list_contains(board_ids, board_id) AND (created_at > as_of()) IS NOT TRUE
  UNION ALL
  SELECT board_id, item_id, NULL FROM events WHERE list_contains(board_ids, board_id) AND is_among(type, ['AddedToProjectV2Event', 'RemovedFromProjectV2Event'])
  GROUP BY ALL HAVING arg_max(type, (created_at, position)) FILTER (created_at <= as_of()) = 'AddedToProjectV2Event'
    AND bool_or(type = 'RemovedFromProjectV2Event' AND created_at > as_of())
), unsorted AS (
  SELECT board_id, item_id, card_id FROM members m
  WHERE board_id NOT IN (SELECT id FROM boards WHERE gone_at <= as_of())
    AND NOT EXISTS (FROM spans s WHERE ended_at IS NULL AND s.board_id = m.board_id AND s.card_id = m.card_id)
    AND NOT EXISTS (FROM spans s WHERE ended_at IS NULL AND s.board_id = m.board_id AND s.item_id = m.item_id)
), archivings AS (
  SELECT card_id, coalesce(arg_max(change = 'archived', changed_at) FILTER (changed_at <= as_of()), arg_min(change = 'unarchived', changed_at)) AS was_archived
  FROM card_changes WHERE change IN ('archived', 'unarchived') GROUP BY ALL
), items AS (
  SELECT i.*, r.name || '#' || number AS item, r.url || if(type = 'ISSUE', '/issues/', '/pull/') || number AS url, coalesce(a.is_bot, false) AS author_is_bot
  FROM (SELECT id, 'ISSUE' AS type, repository_id, number, title, author_id, labels, closed_as_of(closed_at, turns) AS closed_at FROM issue_digests
    UNION ALL SELECT id, 'PULL_REQUEST', repository_id, number, title, author_id, labels, closed_as_of(closed_at, turns) FROM pull_request_digests) i
    LEFT JOIN repository_names() r ON r.id = repository_id LEFT JOIN logins() a ON a.id = author_id
)
SELECT s.*, coalesce(i.repository_id, c.repository_id, '') AS repository_id, author_id, coalesce(author_is_bot, false) AS author_is_bot, labels,
  coalesce(i.item, c.item_name) AS item, coalesce(i.title, c.title) AS title, coalesce(i.type, c.type) AS type, i.url, i.closed_at IS NOT NULL AS is_closed,
  coalesce(was_archived, c.is_archived AND (c.updated_at > as_of()) IS NOT TRUE, false) AS is_archived
FROM (FROM spans UNION ALL BY NAME FROM unsorted) s LEFT JOIN items i ON i.id = s.item_id
  LEFT JOIN cards c ON c.id = s.card_id LEFT JOIN archivings a ON a.card_id = s.card_id;
