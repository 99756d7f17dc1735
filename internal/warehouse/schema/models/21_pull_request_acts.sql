CREATE OR REPLACE VIEW pull_request_acts ( -- Each submitted review, conversation comment and inline comment on a pull request
  id, -- The review or comment
  act, -- review, comment or review_comment
  state, -- A review's verdict
  actor_id, -- Who made it
  actor, -- Their login
  actor_is_bot, -- True if that is a bot
  is_own, -- True if that is the pull request's author
  acted_at, -- When
  asked_at, -- When the request that a review answers was made
  response_hours, -- From that request to the review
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
  merged_at -- When it was merged
) AS
SELECT d.id, act, state, actor_id, actor.login, coalesce(actor.is_bot, false), is_own,
  acted_at, asked_at, hours_between(asked_at, acted_at), previous_review_at, item_id, repository_id, r.name, number, r.url || '/pull/' || number,
  author_id, author.login, coalesce(author.is_bot, false), base_ref, labels, merged_at
FROM act_digests d LEFT JOIN repository_names() r ON r.id = d.repository_id
  LEFT JOIN logins() actor ON actor.id = d.actor_id LEFT JOIN logins() author ON author.id = d.author_id;
