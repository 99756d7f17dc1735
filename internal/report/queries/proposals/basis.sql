-- This opens every query. Bots are proposed switched on, so the patterns are narrow: talbot is a person,
-- and so are the members of bot-platform. Work is that of the data's last year, which suits an old warehouse too.
WITH bot_teams AS (
  FROM teams WHERE regexp_matches(lower(slug), '(^|[-_])((ro)?bots|(bot|machine|service)[-_]?(users|accounts))$|^(ro)?bot$')
), posts AS (
  SELECT id AS item_id, author_id, created_at, true AS opens FROM pull_requests
  UNION ALL SELECT id, author_id, created_at, true FROM issues
  UNION ALL SELECT item_id, author_id, created_at, false FROM comments
  UNION ALL SELECT pull_request_id, author_id, submitted_at, false FROM reviews WHERE submitted_at IS NOT NULL
), first_answers AS (
  -- Only an account's first post on an item is timed: a person in mid-conversation can be quick too.
  SELECT author_id, epoch(created_at - lag(created_at) OVER thread) AS seconds FROM posts
  WINDOW thread AS (PARTITION BY item_id ORDER BY opens DESC, created_at, author_id)
  QUALIFY NOT opens AND row_number() OVER (PARTITION BY item_id, author_id ORDER BY opens DESC, created_at) = 1
), instant_repliers AS (
  SELECT author_id AS id, count(*) FILTER (seconds BETWEEN 0 AND 60) AS instant, count(*) AS items, median(abs(seconds)) AS usual_seconds
  FROM first_answers GROUP BY author_id
  HAVING (instant >= 10 AND usual_seconds <= 30) OR (instant >= 20 AND instant >= 0.8 * items)
), machines AS (
  SELECT id, login, instant, items, usual_seconds FROM actors LEFT JOIN instant_repliers USING (id)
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
