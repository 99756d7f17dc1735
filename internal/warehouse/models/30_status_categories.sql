-- A column's name without its case, emoji, spaces and punctuation, unless nothing else is left.
CREATE OR REPLACE MACRO status_key(name) AS
coalesce(nullif(regexp_replace(lower(name), ':[a-z0-9_+-]+:|[0-9]\x{FE0F}?\x{20E3}|[^\pL\pN]', '', 'g'), ''), lower(name));

CREATE OR REPLACE MACRO default_category(name) AS
CASE
  WHEN status_key(name) IN ('todo', 'backlog', 'ready', 'new', 'triage', 'planned', 'upnext', 'notstarted') THEN 'new'
  WHEN status_key(name) IN ('inprogress', 'inreview', 'review', 'codereview', 'indevelopment') THEN 'in_progress'
  WHEN status_key(name) IN ('done', 'closed', 'complete', 'completed') THEN 'done'
  ELSE 'undefined'
END;

-- The category of each board_id and status in a table. A board's own setting beats the general one.
CREATE OR REPLACE MACRO status_categories(columns_table) AS TABLE
SELECT c.board_id, c.status, coalesce(first(s.category ORDER BY s.board NULLS LAST, s.category), default_category(c.status)) AS category
FROM (SELECT DISTINCT board_id, status FROM query_table(columns_table)) c
  LEFT JOIN boards b ON b.id = c.board_id
  LEFT JOIN settings_statuses s ON status_key(s.status) = status_key(c.status)
    AND (s.board IS NULL OR s.board IN (lower(trim(b.title)), b.number::VARCHAR, lower(b.owner) || '/' || b.number))
GROUP BY c.board_id, c.status;
