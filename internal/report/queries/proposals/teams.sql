-- This has the busiest teams, each with the repositories that get a tenth or more of its pull requests.
-- Its limits keep the file short enough to read, and to load.
, rosters AS (
  SELECT t.id, org, slug, list(login ORDER BY lower(login)) AS members
  FROM teams t JOIN team_members m ON m.team_id = t.id JOIN people a ON a.id = m.actor_id
  GROUP BY t.id, org, slug HAVING count(*) <= 200
), shares AS (
  SELECT team_id AS id, repository, sum(pulls) AS here, sum(sum(pulls)) OVER (PARTITION BY team_id) AS total
  FROM team_members JOIN recent_work USING (actor_id) GROUP BY team_id, repository
), homes AS (
  SELECT id, list(repository ORDER BY here DESC, repository) AS repos, sum(here) AS here, max(total) AS total
  FROM shares WHERE here * 10 >= total GROUP BY id
)
SELECT CASE WHEN count(*) OVER (PARTITION BY lower(slug)) > 1 THEN org || '/' || slug ELSE slug END AS name,
  'the team ' || org || '/' || slug
  || coalesce('; these repos have ' || here || ' of its ' || total || ' pull requests in the latest year', '') AS evidence,
  members, coalesce(repos, []) AS repos
FROM rosters LEFT JOIN homes USING (id) ORDER BY total DESC NULLS LAST, org, slug LIMIT 50
