CREATE OR REPLACE VIEW published_releases ( -- Releases that are neither drafts nor prereleases
  id, -- The release
  repository_id, -- Its repository
  repository, -- That repository's name
  tag, -- Name of its tag
  url, -- Page on GitHub
  author_id, -- Who made it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  published_at -- When it was published
) AS
SELECT x.id, repository_id, r.name, tag, x.url, author_id, a.login, coalesce(a.is_bot, false), published_at
FROM releases x LEFT JOIN repository_names() r ON r.id = x.repository_id LEFT JOIN logins() a ON a.id = x.author_id
WHERE NOT is_draft AND NOT is_prerelease;
