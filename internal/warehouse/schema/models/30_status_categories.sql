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
-- Each mention of status_key compiles its large pattern anew, so there is only one.
CREATE OR REPLACE MACRO status_categories(columns_table) AS TABLE
WITH keyed AS MATERIALIZED (
  SELECT *, status_key(status) AS name_key
  FROM (SELECT DISTINCT board_id, status, NULL AS board, NULL AS category FROM query_table(columns_table)
    UNION SELECT NULL, status, board, category FROM settings_statuses)
)
SELECT c.board_id, c.status, coalesce(first(s.category ORDER BY s.board NULLS LAST, s.category), category_of_key(c.name_key)) AS category
FROM (FROM keyed WHERE category IS NULL) c
  LEFT JOIN boards b ON b.id = c.board_id
  LEFT JOIN (FROM keyed WHERE category IS NOT NULL) s ON s.name_key = c.name_key
    AND (s.board IS NULL OR s.board IN (lower(trim(b.title)), b.number::VARCHAR, lower(b.owner) || '/' || b.number))
GROUP BY c.board_id, c.status, c.name_key;
