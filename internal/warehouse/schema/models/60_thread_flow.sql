CREATE OR REPLACE VIEW thread_flow ( -- Each thread, which is a pull request, issue or discussion that no bot opened, with its first response
  id, -- The pull request, issue or discussion
  kind, -- pull_request, issue or discussion
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  state, -- open, draft, closed or merged
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- Always false
  author_association, -- Their tie to the repository: MEMBER, CONTRIBUTOR, NONE and so on
  labels, -- Its labels
  created_at, -- When it was opened
  first_response_at, -- The first comment, reply or submitted review by a human other than the author
  first_response_hours, -- Creation to that response
  closed_at, -- When it was closed or merged, if it is
  merged_at, -- When it was merged, by GitHub or by the config's conventions
  is_question, -- True for a discussion whose category takes answers
  accepted_at -- When a question's answer was accepted
) AS
WITH digests AS (
  SELECT id, 'pull_request' AS kind, '/pull/' AS path, repository_id, number, title, author_id, author_association, labels, created_at, responses,
    closed_as_of(closed_at, turns) AS closed_at, counted_merge(merged_at, closed_at, closer_type, labels) AS merged_at, drafts
  FROM pull_request_digests
  UNION ALL
  SELECT id, 'issue', '/issues/', repository_id, number, title, author_id, author_association, labels, created_at, responses,
    closed_as_of(closed_at, turns), NULL, NULL
  FROM issue_digests
), replied AS (
  SELECT d.id, min(c.created_at) AS first_response_at
  FROM discussions d JOIN discussion_comments c ON c.discussion_id = d.id ANTI JOIN bots ON bots.id = c.author_id
  WHERE c.author_id IS DISTINCT FROM d.author_id AND c.created_at <= as_of() GROUP BY d.id
), threads AS (
  SELECT * EXCLUDE (responses, bot_ids), first_human_response(responses, bot_ids) AS first_response_at, false AS is_question, NULL AS accepted_at
  FROM digests, bot_list()
  UNION ALL
  SELECT id, 'discussion', '/discussions/', repository_id, number, title, author_id, author_association, coalesce(labels, []), created_at,
    closed_as_of(if(state = 'OPEN', NULL, coalesce(closed_at, updated_at)), NULL::TIMESTAMP[]), NULL, NULL, first_response_at,
    coalesce(is_question, false), if(answer_id IS NULL, NULL, coalesce(answered_at, updated_at))
  FROM discussions LEFT JOIN replied USING (id)
)
SELECT t.id, kind, repository_id, r.name, number, title, r.url || path || number,
  CASE WHEN merged_at <= as_of() THEN 'merged' WHEN closed_at IS NOT NULL THEN 'closed'
    WHEN len(list_filter(drafts, lambda d: d.started_at <= as_of() AND coalesce(d.ended_at > as_of(), true))) > 0 THEN 'draft' ELSE 'open' END,
  author_id, a.login, false, author_association, labels, created_at, first_response_at, hours_between(created_at, first_response_at),
  closed_at, if(merged_at <= as_of(), merged_at, NULL), is_question, if(accepted_at <= as_of(), accepted_at, NULL)
FROM threads t LEFT JOIN repository_names() r ON r.id = t.repository_id LEFT JOIN logins() a ON a.id = t.author_id
WHERE created_at <= as_of() AND a.is_bot IS NOT TRUE;
