-- The rows of pull_request_acts, before the names of their pull requests' authors and repositories are looked up.
CREATE OR REPLACE MACRO acts_by_actors() AS TABLE
WITH acts AS NOT MATERIALIZED (
  FROM act_digests WHERE act <> 'reply'
), approving AS (
  SELECT id, item_id FROM approving_comments()
), promoted AS (
  SELECT * REPLACE (if(id IN (SELECT id FROM approving), 'review', act) AS act, if(id IN (SELECT id FROM approving), 'APPROVED', state) AS state)
  FROM acts SEMI JOIN approving USING (item_id)
), reordered AS (
  -- An approving comment answers the requests before it, and is the previous review of the next.
  SELECT * REPLACE (if(act = 'review', lag(acted_at) OVER (PARTITION BY item_id, actor_id, act ORDER BY acted_at, id), NULL) AS previous_review_at)
  FROM promoted
), asked AS (
  SELECT *, if(act = 'review', requests[1], NULL) AS asked_at FROM acts ANTI JOIN approving USING (item_id)
  UNION ALL
  SELECT *, if(act = 'review', list_filter(requests, lambda t: t > coalesce(previous_review_at, '-infinity'))[1], NULL) FROM reordered
)
SELECT d.id, act, state, actor_id, actor.login AS actor, coalesce(actor.is_bot, false) AS actor_is_bot, is_own, acted_at, asked_at,
  CASE WHEN asked_at IS NOT NULL THEN hours_between(asked_at, acted_at) - hours_as_draft(drafts, asked_at, acted_at) END AS response_hours,
  previous_review_at, item_id AS pull_request_id, repository_id, number, author_id, base_ref, labels,
  counted_merge(merged_at, closed_at, closer_type, labels) AS merged_at
FROM asked d LEFT JOIN logins() actor ON actor.id = d.actor_id;

CREATE OR REPLACE VIEW pull_request_acts ( -- Each submitted review, conversation comment and inline comment on a pull request
  id, -- The review or comment
  act, -- review, comment or review_comment. An approving comment is a review, and a bare reply in a thread is only a review_comment
  state, -- A review's verdict
  actor_id, -- Who made it
  actor, -- Their login
  actor_is_bot, -- True if that is a bot
  is_own, -- True if that is the pull request's author
  acted_at, -- When
  asked_at, -- When the request that a review answers was made
  response_hours, -- From that request to the review, less the time as a draft
  previous_review_at, -- For a review, when the same account last reviewed this pull request
  pull_request_id, -- The pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  url, -- Its page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  base_ref, -- Branch that it merges into
  labels, -- Its labels
  merged_at -- When it was merged, by GitHub or by the config's conventions
) AS
SELECT d.id, act, state, actor_id, actor, actor_is_bot, is_own, acted_at, asked_at, response_hours, previous_review_at,
  pull_request_id, repository_id, r.name, number, r.url || '/pull/' || number,
  author_id, author.login, coalesce(author.is_bot, false), base_ref, labels, merged_at
FROM acts_by_actors() d LEFT JOIN repository_names() r ON r.id = d.repository_id LEFT JOIN logins() author ON author.id = d.author_id;
