-- Each board's columns, which are the options of its Status field.
CREATE OR REPLACE MACRO status_columns() AS TABLE
SELECT o.board_id, o.name AS status, min(o.position) AS position
FROM board_options o JOIN (SELECT id, name FROM board_fields) f ON f.id = field_id WHERE f.name = 'Status' GROUP BY ALL;

-- Each board's renames of columns, in order. One that column_renames lacks, such as one before the first sync, shows
-- in a card whose column has another name though its value was not set again.
CREATE OR REPLACE MACRO board_renames() AS TABLE
WITH sightings AS (
  FROM card_changes WHERE change = 'field' AND field = 'Status' AND value IS NOT NULL
), signs AS (
  -- A sync dates a change itself when GitHub gives no new time.
  SELECT board_id, previous_value AS previous_name, value AS name, noticed_at FROM sightings WHERE changed_at = noticed_at
  UNION ALL -- The one event that set the value.
  SELECT s.board_id, any_value(e.status), s.value, noticed_at
  FROM sightings s JOIN events e ON e.item_id = s.item_id AND e.board_id = s.board_id
  WHERE e.type = 'ProjectV2ItemStatusChangedEvent' AND e.created_at <= noticed_at
    AND epoch(e.created_at) - epoch(changed_at) BETWEEN -2 AND 60
  GROUP BY s.board_id, card_id, s.value, noticed_at HAVING count(*) = 1
), known_names AS (
  SELECT board_id, list(status) AS known
  FROM (SELECT board_id, status FROM status_columns() UNION ALL SELECT board_id, previous_name FROM column_renames) GROUP BY board_id
), inferred AS (
  SELECT board_id, previous_name, name, min(noticed_at) AS noticed_at FROM signs JOIN known_names USING (board_id)
  WHERE previous_name NOT IN ('', name) AND NOT list_contains(known, previous_name)
  GROUP BY board_id, previous_name, name
  QUALIFY row_number() OVER (PARTITION BY board_id, previous_name ORDER BY count(*) DESC, name) = 1
)
SELECT board_id, list_sort(list({'noticed_at': noticed_at, 'previous_name': previous_name, 'name': name})) AS renames
FROM (FROM inferred UNION ALL SELECT board_id, previous_name, name, noticed_at FROM column_renames) GROUP BY board_id;

-- Today's name of the column that had a name at some time. Renames that one sync saw do not follow each other, so a swap is a swap.
CREATE OR REPLACE MACRO present_name(former, named_at, renames) AS
if(renames IS NULL, former, list_reduce(
  list_prepend({'noticed_at': named_at, 'previous_name': former, 'name': former}, renames),
  lambda so_far, later: if(later.previous_name = so_far.name AND later.noticed_at > so_far.noticed_at, later, so_far)
).name);

-- Every column that a board has, or has had a card in, by today's name. A deleted one has no position.
CREATE OR REPLACE MACRO columns_ever() AS TABLE
SELECT board_id, status, min(position) AS position
FROM (
  FROM status_columns()
  UNION ALL
  SELECT board_id, present_name(status, named_at, renames), NULL
  FROM (SELECT board_id, status, created_at AS named_at FROM events WHERE type = 'ProjectV2ItemStatusChangedEvent'
    UNION ALL SELECT board_id, value, noticed_at FROM card_changes WHERE change = 'field' AND field = 'Status'
    UNION ALL SELECT board_id, status, status_updated_at FROM cards) LEFT JOIN board_renames() USING (board_id)
) WHERE status <> '' GROUP BY ALL;
