-- This stands in for teams: the regular authors of each busy repository.
, regulars AS (
  SELECT repository, split_part(repository, '/', 2) AS short, sum(pulls) AS total, sum(pulls) FILTER (pulls >= 3) AS theirs,
    list(login ORDER BY lower(login)) FILTER (pulls >= 3) AS members
  FROM recent_work GROUP BY repository HAVING total >= 10 AND theirs > 0
)
SELECT CASE WHEN count(*) OVER (PARTITION BY lower(short)) > 1 THEN repository ELSE short END AS name,
  'authors of 3 or more pull requests in ' || repository || ' in the latest year: together ' || theirs || ' of ' || total AS evidence,
  members
FROM regulars ORDER BY total DESC, repository LIMIT 10
