-- The type of link that an event adds, and that it removes. DuckDB works these out once for each type of event, which it would not in a join.
CREATE OR REPLACE MACRO link_added(event) AS MAP {
  'SubIssueAddedEvent': 'sub_issue', 'ParentIssueAddedEvent': 'parent', 'BlockedByAddedEvent': 'blocked_by',
  'BlockingAddedEvent': 'blocking', 'ConnectedEvent': 'connected', 'MarkedAsDuplicateEvent': 'duplicate_of'}[event];
CREATE OR REPLACE MACRO link_removed(event) AS MAP {
  'SubIssueRemovedEvent': 'sub_issue', 'ParentIssueRemovedEvent': 'parent', 'BlockedByRemovedEvent': 'blocked_by',
  'BlockingRemovedEvent': 'blocking', 'DisconnectedEvent': 'connected', 'UnmarkedAsDuplicateEvent': 'duplicate_of'}[event];

CREATE OR REPLACE VIEW link_intervals ( -- Each time that a link held, with a row for each stored end
  item_id, -- The issue or pull request
  type, -- What the target is to it, as in links
  target_id, -- The other end, which need not be stored
  target_name, -- Its name, such as acme/app#12
  started_at, -- When it was added; null if unknown. For a link that came back with no event, its last removal
  ended_at, -- When it was removed; null while it lasts. For a link that went with no event, the last sync
  evidence -- event, or observed if it rests on the links that a sync found
) AS
WITH said AS (
  SELECT item_id, coalesce(link_added(e.type), link_removed(e.type)) AS type, target_id, target_name, created_at, link_added(e.type) IS NOT NULL AS adds
  FROM events e
  WHERE coalesce(link_added(e.type), link_removed(e.type)) IS NOT NULL AND target_id IS NOT NULL AND value IS DISTINCT FROM 'duplicated_by'
), items AS (
  SELECT i.id, r.name || '#' || number AS name, repository_id, created_at, link_count
  FROM (SELECT id, repository_id, number, created_at, link_count FROM issues
    UNION ALL SELECT id, repository_id, number, created_at, link_count FROM pull_requests) i LEFT JOIN repository_names() r ON r.id = repository_id
  WHERE i.id IN (SELECT unnest([item_id, target_id]) FROM said UNION SELECT unnest([item_id, target_id]) FROM links)
), both_ends AS (
  FROM said
  UNION ALL
  SELECT target_id, type, item_id, NULL, created_at, adds FROM said WHERE type = 'connected' AND target_id IN (SELECT id FROM items)
), turns AS (
  -- Within a second the add comes first, so that nothing is left open.
  FROM both_ends QUALIFY adds IS DISTINCT FROM lag(adds) OVER (PARTITION BY item_id, type, target_id ORDER BY created_at, adds DESC)
), told AS (
  SELECT item_id, type, target_id, target_name, if(adds, created_at, NULL) AS started_at, if(adds, lead(created_at) OVER link, created_at) AS ended_at
  FROM turns WINDOW link AS (PARTITION BY item_id, type, target_id ORDER BY created_at, adds DESC)
  QUALIFY adds OR row_number() OVER link = 1
), present AS (
  SELECT item_id, type, target_id, max(target_name) AS present_name, true AS is_present FROM links GROUP BY ALL
), intervals AS (
  SELECT item_id, type, target_id, coalesce(present_name, target_name) AS target_name, started_at, ended_at,
    ended_at IS NULL AND is_present IS NULL AND type NOT IN ('connected', 'duplicate_of') AS is_missing, 'event' AS evidence
  FROM told LEFT JOIN present USING (item_id, type, target_id)
  UNION ALL
  SELECT item_id, type, target_id, present_name, max(ended_at), NULL, false, 'observed'
  FROM present LEFT JOIN told USING (item_id, type, target_id)
  GROUP BY item_id, type, target_id, present_name HAVING count(started_at) FILTER (ended_at IS NULL) = 0
), settled AS (
  SELECT v.*, i.created_at, if(is_missing AND link_count IS NOT NULL, greatest(started_at, covered_to), NULL) AS missed_at
  FROM intervals v LEFT JOIN items i ON i.id = item_id
    LEFT JOIN (SELECT repository_id, max(covered_to) AS covered_to FROM coverage WHERE stream = 'links' GROUP BY ALL) USING (repository_id)
)
SELECT item_id, s.type, target_id, coalesce(t.name, target_name), started_at,
  if(coalesce(ended_at, missed_at) <= as_of(), coalesce(ended_at, missed_at), NULL), if(missed_at IS NULL, evidence, 'observed')
FROM settled s LEFT JOIN items t ON t.id = target_id
WHERE coalesce(started_at, greatest(s.created_at, t.created_at), '-infinity') <= as_of();
