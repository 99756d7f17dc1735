-- This opens every query. Bots are proposed switched on, so the patterns are narrow: talbot is a person,
-- and so are the members of bot-platform. Work is that of the data's last year, which suits an old warehouse too.
WITH bot_teams AS (
  FROM teams WHERE regexp_matches(lower(slug), '(^|[-_])((ro)?bots|(bot|machine|service)[-_]?(users|accounts))$|^(ro)?bot$')
), first_comments AS (
  SELECT c.author_id, min(c.created_at) <= i.created_at + INTERVAL 1 MINUTE AS is_instant
  FROM comments c JOIN (SELECT id, author_id, created_at FROM pull_requests UNION ALL SELECT id, author_id, created_at FROM issues) i
    ON i.id = c.item_id AND i.author_id IS DISTINCT FROM c.author_id
  GROUP BY c.author_id, i.id, i.created_at
), instant_repliers AS (
  SELECT author_id AS id, count(*) FILTER (is_instant) AS instant, count(*) AS items
  FROM first_comments GROUP BY author_id HAVING instant >= 20 AND instant >= 0.8 * items
), machines AS (
  SELECT id, login, instant, items FROM actors LEFT JOIN instant_repliers USING (id)
  WHERE kind <> 'Bot' AND (instant IS NOT NULL OR regexp_matches(lower(login),
    '(^|[-_])((ro)?bot|automation|jenkins|buildkite|renovate|svc|(ci|build|deploy|release|merge)bot)\d*([-_]|$)|[-_]ci$'))
), people AS (
  SELECT id, login FROM actors
  WHERE kind <> 'Bot' AND id NOT IN (SELECT id FROM machines)
    AND id NOT IN (SELECT actor_id FROM team_members WHERE team_id IN (SELECT id FROM bot_teams))
), recent_work AS (
  SELECT a.id AS actor_id, a.login, r.name AS repository, count(*) AS pulls
  FROM pull_requests p JOIN people a ON a.id = p.author_id JOIN repositories r ON r.id = p.repository_id
  WHERE p.created_at >= (SELECT max(created_at) FROM pull_requests) - INTERVAL 1 YEAR
    AND r.is_archived IS NOT TRUE AND r.gone_at IS NULL
  GROUP BY ALL
)
