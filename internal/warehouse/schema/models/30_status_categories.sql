-- A column's name without its case, emoji, spaces and punctuation, unless nothing else is left.
CREATE OR REPLACE MACRO status_key(name) AS
coalesce(nullif(regexp_replace(lower(name), ':[a-z0-9_+-]+:|[0-9]\x{FE0F}?\x{20E3}|[^\pL\pN]', '', 'g'), ''), lower(name));

CREATE OR REPLACE MACRO category_of_key(name_key) AS
CASE
  WHEN name_key IN ('todo', 'backlog', 'ready', 'new', 'triage', 'planned', 'upnext', 'notstarted') THEN 'new'
  WHEN name_key IN ('inprogress', 'inreview', 'review', 'codereview', 'indevelopment') THEN 'in_progress'
  WHEN name_key IN ('done', 'closed', 'complete', 'completed') THEN 'done'
  ELSE 'undefined'
END;

CREATE OR REPLACE MACRO default_category(name) AS category_of_key(status_key(name));

-- The category of each board_id and status in a table. A board's own setting beats the general one.
-- A renamed column keeps its category unless the new name has one.
-- Each mention of status_key compiles its large pattern anew, so there is only one.
CREATE OR REPLACE MACRO status_categories(columns_table) AS TABLE
WITH names AS (
  SELECT DISTINCT board_id, status, status AS name, 'infinity'::TIMESTAMP AS named_until FROM query_table(columns_table)
  UNION ALL
  SELECT board_id, present_name(r.name, r.noticed_at, renames), r.previous_name, r.noticed_at FROM (SELECT *, unnest(renames) AS r FROM board_renames())
), keyed AS MATERIALIZED (
  SELECT *, status_key(name) AS name_key FROM (FROM names UNION ALL BY NAME SELECT status AS name, board, category FROM settings_statuses)
), by_name AS (
  SELECT c.board_id, c.status, c.named_until,
    coalesce(first(s.category ORDER BY s.board NULLS LAST, s.category), category_of_key(c.name_key)) AS category
  FROM (FROM keyed WHERE category IS NULL) c
    LEFT JOIN boards b ON b.id = c.board_id
    LEFT JOIN (FROM keyed WHERE category IS NOT NULL) s ON s.name_key = c.name_key
      AND (s.board IS NULL OR s.board IN (lower(trim(b.title)), b.number::VARCHAR, lower(b.owner) || '/' || b.number))
  GROUP BY c.board_id, c.status, c.named_until, c.name_key
)
SELECT board_id, status, first(category ORDER BY category = 'undefined', named_until DESC) AS category FROM by_name GROUP BY board_id, status;
