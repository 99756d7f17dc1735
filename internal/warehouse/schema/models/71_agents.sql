CREATE TABLE IF NOT EXISTS settings_agents ( -- The well-known coding agents and the config's, as of the last sync
  login_glob VARCHAR, -- A login or a pattern, in lower case. With [bot] it matches only an app
  email_glob VARCHAR -- A commit address or a pattern, in lower case (personal)
);

-- A glob would take [bot] for a choice of letters.
CREATE OR REPLACE MACRO name_matches(name, pattern) AS name GLOB replace(pattern, '[bot]', '[[]bot]');
CREATE OR REPLACE MACRO login_matches(full_login, pattern) AS name_matches(full_login, pattern) OR name_matches(full_login, pattern || '[bot]');

CREATE OR REPLACE VIEW agents ( -- Accounts that count as coding agents: the well-known ones, and those that the config names
  id, -- The account
  login -- Its login
) AS
SELECT id, login FROM actors WHERE id IN (SELECT id FROM full_logins() JOIN settings_agents ON login_matches(full_login, login_glob));
