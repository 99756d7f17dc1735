-- This has the busiest teams. It gives no repositories, which would leave out the members' work elsewhere.
-- Its limits keep the file short enough to read, and to load.
, rosters AS (
  SELECT t.id, org, slug, list(login ORDER BY lower(login)) AS members
  FROM teams t JOIN team_members m ON m.team_id = t.id JOIN people a ON a.id = m.actor_id
  GROUP BY t.id, org, slug HAVING count(*) <= 200
), totals AS (
  SELECT team_id AS id, sum(pulls) AS total FROM team_members JOIN recent_work USING (actor_id) GROUP BY team_id
)
SELECT CASE WHEN count(*) OVER (PARTITION BY lower(slug)) > 1 THEN org || '/' || slug ELSE slug END AS name,
  'the team ' || org || '/' || slug || coalesce('; pull requests in the latest year: ' || total, '') AS evidence, members
FROM rosters LEFT JOIN totals USING (id) ORDER BY total DESC NULLS LAST, org, slug LIMIT 50
