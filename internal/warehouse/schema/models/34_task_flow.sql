CREATE OR REPLACE VIEW task_flow ( -- Each issue's way across boards: a row for all boards together, and one for each that it has been on
  id, -- The issue
  board_id, -- The board, or the empty text for all together
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  labels, -- Its labels
  created_at, -- When it was opened
  started_at, -- When it first entered an in_progress column, before any last close
  closed_at, -- When it was last closed, if it is closed
  last_closed_at, -- When it was last closed, even if it is open again
  was_reopened, -- True if it was reopened within 14 days of a close
  moved_at, -- Its last status change or removal
  is_unfinished, -- True if it is open and that move was not into a done column
  pickup_hours, -- Creation to started_at
  dev_hours, -- Time in in_progress columns up to the close, with overlaps counted once; null if it is not completed or has none
  resolution_days, -- Creation to the close; null unless it is completed
  is_completed, -- True if it is closed, but not as not planned or as a duplicate
  assignee_ids -- Who it is assigned to now
) AS
WITH tasks AS (
  SELECT id, repository_id, number, title, author_id, labels, created_at, drops,
    closed_as_of(d.closed_at, d.turns) AS closed_at, list_filter(d.turns, lambda t: t <= as_of()) AS turns
  FROM issue_digests d WHERE created_at <= as_of()
), spans AS MATERIALIZED (
  SELECT item_id AS id, unnest(['', board_id]) AS board_id, category, started_at, ended_at, ended_at = gone_at AS board_went, closed_at
  FROM status_spans s JOIN tasks t ON t.id = item_id LEFT JOIN boards b ON b.id = s.board_id
), work AS (
  SELECT id, board_id, started_at, least(ended_at, closed_at) AS stopped_at,
    max(least(ended_at, closed_at)) OVER (PARTITION BY id, board_id ORDER BY started_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS counted_to
  FROM spans WHERE category = 'in_progress' AND started_at <= coalesce(closed_at, 'infinity')
), worked AS (
  SELECT id, board_id, min(started_at) AS started_at, sum(greatest(0, hours_between(greatest(started_at, counted_to), stopped_at)) ORDER BY started_at, stopped_at) AS dev_hours
  FROM work GROUP BY ALL
), moves AS (
  SELECT id, board_id, if(board_went OR ended_at IS NULL, started_at, ended_at) AS moved_at,
    category = 'done' AND (ended_at IS NULL OR board_went IS TRUE) AS is_done FROM spans
  UNION ALL
  SELECT item_id, unnest(['', board_id]), if(type = 'RemovedFromProjectV2Event', created_at, NULL), false
  FROM events WHERE is_among(type, ['AddedToProjectV2Event', 'RemovedFromProjectV2Event']) AND board_id IS NOT NULL AND created_at <= as_of()
  UNION ALL SELECT item_id, board_id, NULL, false FROM cards WHERE (created_at > as_of()) IS NOT TRUE
  UNION ALL SELECT item_id, board_id, NULL, false FROM card_changes WHERE change = 'added' AND changed_at <= as_of()
  UNION ALL SELECT id, '', NULL, false FROM tasks
), moved AS (
  SELECT id, board_id, max(moved_at) AS moved_at, coalesce(max(moved_at) FILTER (is_done) = max(moved_at), false) AS is_done FROM moves GROUP BY ALL
)
SELECT t.id, board_id, repository_id, r.name, number, title, r.url || '/issues/' || number, author_id, a.login, coalesce(a.is_bot, false), labels,
  created_at, started_at, closed_at, coalesce(closed_at, turns[len(turns) - 1]),
  len(list_filter(range(2, len(turns) + 1, 2), lambda n: turns[n] <= turns[n - 1] + INTERVAL 14 DAY)) > 0,
  moved_at, closed_at IS NULL AND moved_at IS NOT NULL AND NOT is_done,
  if(started_at < created_at, 0, hours_between(created_at, started_at)), if(is_completion(closed_at, drops), nullif(dev_hours, 0), NULL),
  if(is_completion(closed_at, drops), hours_between(created_at, closed_at) / 24, NULL), is_completion(closed_at, drops),
  coalesce(assignee_ids, [])
FROM moved JOIN tasks t USING (id) LEFT JOIN worked USING (id, board_id)
  LEFT JOIN (SELECT item_id AS id, list_sort(list(actor_id)) AS assignee_ids FROM item_assignees GROUP BY item_id) USING (id)
  LEFT JOIN repository_names() r ON r.id = repository_id LEFT JOIN logins() a ON a.id = author_id;
