-- Grouping makes ids unique, so that a join with these never repeats a row.
CREATE OR REPLACE MACRO logins() AS TABLE SELECT id, any_value(login) AS login, bool_or(id IN (SELECT id FROM bots)) AS is_bot FROM actors GROUP BY id;
CREATE OR REPLACE MACRO repository_names() AS TABLE SELECT id, any_value(name) AS name, any_value(url) AS url FROM repositories GROUP BY id;
