CREATE OR REPLACE VIEW credited_commits ( -- Commits on default branches, each credited to its linked account or else by the config's emails
  repository_id, -- Its repository
  repository, -- That repository's name
  oid, -- The commit's hash
  headline, -- First line of the message
  url, -- Page on GitHub
  author_id, -- The account credited, or its login if no stored row names that account; null for nobody
  author, -- Their login
  author_is_bot, -- True if that is a bot
  committed_at, -- Committer date
  is_merge, -- True if it has several parents
  coauthors_are_read, -- False until a sync has read its Co-authored-by trailers
  repository_rank -- Of the rows with one hash, the lowest counts: an original before a fork, then one that is not deleted, then the oldest
) AS
WITH owners AS (
  SELECT email, any_value(coalesce(a.id, e.login)) AS owner_id
  FROM settings_emails e LEFT JOIN actors a ON lower(a.login) = e.login AND NOT coalesce(a.is_missing, false)
  GROUP BY email HAVING min(e.login) = max(e.login)
), credited AS (
  SELECT c.* REPLACE (coalesce(c.author_id, owner_id) AS author_id) FROM commits c LEFT JOIN owners ON email = lower(c.author_email)
), ranked AS (
  SELECT id, name, url, concat_ws(' ', (is_fork IS TRUE)::INT, (gone_at IS NOT NULL)::INT, coalesce(created_at, 'infinity'), id) AS repository_rank
  FROM repositories
)
SELECT repository_id, r.name, oid, headline, r.url || '/commit/' || oid, author_id, coalesce(a.login, author_id),
  coalesce(a.is_bot, false), committed_at, coalesce(parent_count > 1, false), coauthor_emails IS NOT NULL, repository_rank
FROM credited c LEFT JOIN ranked r ON r.id = c.repository_id LEFT JOIN logins() a ON a.id = c.author_id;
