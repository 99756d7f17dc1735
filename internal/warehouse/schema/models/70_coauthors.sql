-- The login in an address such as 123+otter@users.noreply.github.com, or else null. An app's ends in [bot].
CREATE OR REPLACE MACRO noreply_login(email) AS nullif(regexp_extract(email, '^(?:\d+\+)?([^@]+)@users\.noreply\.', 1), '');

-- Each account's login in lower case, an app's with [bot]. GitHub spells that both ways.
CREATE OR REPLACE MACRO full_logins() AS TABLE
SELECT id, lower(login) || if(kind = 'Bot' AND NOT ends_with(login, '[bot]'), '[bot]', '') AS full_login, coalesce(is_missing, false) AS is_missing FROM actors;

-- The account behind each address in a default branch's trailers. GitHub's own link on a stored commit comes first,
-- then the config, then a noreply address's login. An address that the best of these gives to several belongs to nobody.
CREATE OR REPLACE MACRO coauthor_accounts() AS TABLE
WITH addresses AS (SELECT DISTINCT unnest(coauthor_emails) AS email FROM commits), claims AS (
  SELECT lower(author_email) AS email, author_id AS owner_id, 1 AS precedence FROM commits WHERE author_id IS NOT NULL
  UNION SELECT lower(author_email), author_id, 1 FROM pull_request_commits WHERE author_id IS NOT NULL
  UNION SELECT email, coalesce(a.id, e.login), 2 FROM settings_emails e LEFT JOIN full_logins() a ON full_login = e.login AND NOT is_missing
  UNION SELECT email, coalesce(a.id, noreply_login(email)), 3
  FROM addresses LEFT JOIN full_logins() a ON full_login = noreply_login(email) AND NOT is_missing WHERE noreply_login(email) IS NOT NULL
)
SELECT email, any_value(owner_id) AS owner_id
FROM (FROM claims SEMI JOIN addresses USING (email) QUALIFY precedence = min(precedence) OVER (PARTITION BY email))
GROUP BY email HAVING count(*) = 1;

CREATE OR REPLACE VIEW coauthored_commits ( -- Commits on default branches, once for each co-author other than the commit's own author
  repository_id, -- Its repository
  repository, -- That repository's name
  oid, -- The commit's hash
  headline, -- First line of the message
  url, -- Page on GitHub
  author_id, -- The co-author's account, or its login if no stored row names that account; null for addresses that belong to nobody
  author, -- Their login
  author_is_bot, -- True if that is a bot
  committed_at, -- Committer date
  is_merge, -- True if it has several parents
  repository_rank -- As in credited_commits
) AS
WITH credits AS (
  SELECT DISTINCT repository_id, oid, owner_id
  FROM (SELECT repository_id, oid, author_email, unnest(coauthor_emails) AS email FROM commits) LEFT JOIN coauthor_accounts() USING (email)
  WHERE email IS DISTINCT FROM lower(author_email)
)
SELECT repository_id, repository, oid, headline, url, owner_id, coalesce(a.login, owner_id),
  coalesce(a.is_bot, ends_with(owner_id, '[bot]'), false), committed_at, is_merge, repository_rank
FROM credits JOIN credited_commits c USING (repository_id, oid) LEFT JOIN logins() a ON a.id = owner_id
WHERE coalesce(owner_id <> c.author_id, true);
