CREATE OR REPLACE VIEW pull_request_agents ( -- The pull requests on which a coding agent left a trace, or may have
  id, -- The pull request
  repository_id, -- Its repository
  agent -- authored if an agent opened it; assisted if one is the author or a co-author of a commit; unknown if its commits' co-authors have not been read
) AS
WITH signatures AS (
  SELECT pull_request_id, lower(author_email) AS email FROM pull_request_commits
  UNION ALL SELECT pull_request_id, unnest(coauthor_emails) FROM pull_request_commits
), addresses AS (
  SELECT email, noreply_login(email) AS full_login FROM (SELECT DISTINCT email FROM signatures)
  UNION ALL SELECT email, login FROM settings_emails
), agent_addresses AS (
  SELECT email FROM addresses JOIN settings_agents ON name_matches(email, email_glob) OR login_matches(full_login, login_glob)
), assisted AS (
  SELECT pull_request_id FROM signatures WHERE email IN (FROM agent_addresses)
  UNION SELECT pull_request_id FROM pull_request_commits WHERE author_id IN (SELECT id FROM agents)
), read AS (
  SELECT pull_request_id AS id, count(*) = count(coauthor_emails) AS is_read FROM pull_request_commits GROUP BY pull_request_id
)
SELECT id, repository_id, CASE
    WHEN author_id IN (SELECT id FROM agents) THEN 'authored'
    WHEN id IN (FROM assisted) THEN 'assisted'
    WHEN NOT coalesce(is_read, commit_count = 0) THEN 'unknown'
  END AS agent
FROM pull_requests LEFT JOIN read USING (id) WHERE agent IS NOT NULL;
