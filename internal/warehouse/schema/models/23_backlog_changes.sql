CREATE OR REPLACE VIEW backlog_changes ( -- Each opening, close and reopening of an issue. The sum of delta up to a time is the backlog then
  id, -- The issue
  turn, -- 1 for its opening, 2 for its first close, and so on
  changed_at, -- When
  delta, -- +1 for an opening or reopening, -1 for a close
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  labels, -- Its labels
  created_at -- When it was opened
) AS
SELECT i.id, turn, greatest(changed_at, i.created_at), if(turn % 2 = 1, 1, -1), repository_id, r.name, number, title, r.url || '/issues/' || number,
  author_id, a.login, coalesce(a.is_bot, false), labels, i.created_at
FROM (SELECT *, unnest(list_prepend(created_at, turns)) AS changed_at, unnest(range(1, len(turns) + 2)) AS turn FROM issue_digests) i
  LEFT JOIN repository_names() r ON r.id = i.repository_id LEFT JOIN logins() a ON a.id = i.author_id;
