SELECT org || '/' || slug AS name,
  'named like a team of machines; members: ' || array_to_string(list(login ORDER BY login)[:10], ', ')
  || CASE WHEN count(*) > 10 THEN ' and ' || (count(*) - 10) || ' more' ELSE '' END AS evidence
FROM bot_teams t JOIN team_members m ON m.team_id = t.id JOIN actors a ON a.id = m.actor_id
GROUP BY org, slug ORDER BY org, slug
