CREATE OR REPLACE VIEW bots ( -- Accounts that count as bots: those of kind Bot, and those that the config names
  id, -- The account
  login -- Its login
) AS
SELECT id, login FROM actors
WHERE kind = 'Bot'
  OR id IN (SELECT a.id FROM actors a JOIN settings_bots s ON lower(a.login) GLOB s.login_glob)
  OR id IN (SELECT m.actor_id FROM team_members m JOIN teams t ON t.id = m.team_id JOIN settings_bots s ON s.team = lower(t.org || '/' || t.slug));
