-- Grouping proves to DuckDB that ids are unique, so it skips a join with these when it reads none of their columns.
CREATE OR REPLACE MACRO logins() AS TABLE SELECT id, any_value(login) AS login, bool_or(id IN (SELECT id FROM bots)) AS is_bot FROM actors GROUP BY id;
CREATE OR REPLACE MACRO repository_names() AS TABLE SELECT id, any_value(name) AS name, any_value(url) AS url FROM repositories GROUP BY id;
