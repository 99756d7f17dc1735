-- Models read the config from these tables. A sync stores the present values, and each of
-- hubtally's own readers shadows them, and the macros, with temporary ones.

CREATE TABLE IF NOT EXISTS settings_bots ( -- The config's bots, as of the last sync
  login_glob VARCHAR, -- A login or a pattern, in lower case and without [bot]
  team VARCHAR -- A team whose members are bots, as org/slug in lower case
);

CREATE TABLE IF NOT EXISTS settings_bug_labels ( -- The config's bug labels, as of the last sync
  name VARCHAR -- The label, in lower case
);

CREATE TABLE IF NOT EXISTS settings_hotfix_labels ( -- The config's labels of a hotfix, as of the last sync
  name VARCHAR -- The label, in lower case
);

CREATE TABLE IF NOT EXISTS settings_incident_labels ( -- The config's labels of an incident, as of the last sync
  name VARCHAR -- The label, in lower case
);

CREATE TABLE IF NOT EXISTS settings_emails ( -- The config's commit addresses, as of the last sync
  login VARCHAR, -- The account, in lower case
  email VARCHAR -- The address, in lower case (personal)
);

CREATE TABLE IF NOT EXISTS settings_statuses ( -- The config's categories of board columns, as of the last sync
  board VARCHAR, -- A board's title, number or owner/number in lower case; null for every board
  status VARCHAR, -- The column, in lower case
  category VARCHAR -- new, in_progress or done
);

-- The config's conventions are macros, since DuckDB then compiles a pattern once and skips the work for those that are not set.
CREATE MACRO IF NOT EXISTS settings_approves(body) AS false;
CREATE MACRO IF NOT EXISTS settings_merged_by_commit() AS false;
CREATE MACRO IF NOT EXISTS settings_merged_labels() AS []::VARCHAR[];

-- So are its categories. A rule is known by its place in the config, counted from 1.
CREATE MACRO IF NOT EXISTS settings_category_names() AS []::VARCHAR[];
CREATE MACRO IF NOT EXISTS settings_item_rule(lower_labels, issue_type, title) AS NULL::INTEGER;
CREATE MACRO IF NOT EXISTS settings_path_rule(path) AS NULL::INTEGER;

CREATE OR REPLACE MACRO as_of() AS 'infinity'::TIMESTAMP;

CREATE OR REPLACE MACRO hours_between(earlier, later) AS (epoch_us(later) - epoch_us(earlier)) / 3.6e9;

-- DuckDB tests this as it scans, once for each distinct text. With IN, it first reads every row whole.
CREATE OR REPLACE MACRO is_among(text, texts) AS list_contains(texts, text);

-- All of a column's texts as one list, for a query with no GROUP BY. There list() would set up a hash table, which takes milliseconds.
-- No stored text has a NUL.
CREATE OR REPLACE MACRO all_texts(text) AS coalesce(string_split(string_agg(text, chr(0)), chr(0)), []);
