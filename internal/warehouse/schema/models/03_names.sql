-- What the models show for an id. A sync replaces these rows by id, so a join with them never repeats a row.
CREATE OR REPLACE MACRO logins() AS TABLE SELECT id, login, id IN (SELECT id FROM bots) AS is_bot FROM actors;
CREATE OR REPLACE MACRO repository_names() AS TABLE SELECT id, name, url FROM repositories;
CREATE OR REPLACE MACRO bot_list() AS TABLE SELECT all_texts(id) AS bot_ids FROM bots;
