-- The rows of issue_flow, before anything is worked out from labels, comments and the reasons for closing.
CREATE OR REPLACE MACRO dated_issues() AS TABLE
SELECT i.id, repository_id, r.name AS repository, number, title, r.url || '/issues/' || number AS url,
  author_id, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot, labels, created_at, closed_as_of(closed_at, turns) AS closed_at,
  issue_type, responses, drops
FROM issue_digests i LEFT JOIN repository_names() r ON r.id = i.repository_id LEFT JOIN logins() a ON a.id = i.author_id
WHERE created_at <= as_of();

CREATE OR REPLACE VIEW issue_flow ( -- Each issue with its times
  id, -- The issue
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  labels, -- Its labels
  is_bug, -- True if it has the type Bug or a bug label
  created_at, -- When it was opened
  first_response_at, -- The first comment by a human other than the author
  closed_at, -- When it was last closed, if it is closed
  first_response_hours, -- Creation to that comment
  resolution_days, -- Creation to that close; null unless it is completed
  is_completed -- True if it is closed, but not as not planned or as a duplicate
) AS
WITH bug_labels AS (
  SELECT all_texts(name) AS bug_labels FROM (SELECT DISTINCT unnest(labels) AS name FROM issue_digests)
  WHERE CASE WHEN EXISTS (FROM settings_bug_labels) THEN lower(name) IN (FROM settings_bug_labels) ELSE is_bug_label(name) END
), timed AS (
  SELECT d.*, coalesce(lower(issue_type) = 'bug', false) OR list_has_any(labels, bug_labels) AS is_bug,
    first_human_response(responses, bot_ids) AS first_response_at
  FROM dated_issues() d, bug_labels, bot_list()
)
SELECT id, repository_id, repository, number, title, url, author_id, author, author_is_bot, labels, is_bug,
  created_at, first_response_at, closed_at, hours_between(created_at, first_response_at),
  if(is_completion(closed_at, drops), hours_between(created_at, closed_at) / 24, NULL), is_completion(closed_at, drops)
FROM timed;
