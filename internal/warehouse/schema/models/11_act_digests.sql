CREATE OR REPLACE TABLE act_digests ( -- Bookkeeping: each review and comment on a pull request, with what the models need from it
  item_id VARCHAR, -- The pull request
  repository_id VARCHAR, -- Its repository
  number BIGINT, -- Its number
  author_id VARCHAR, -- Who opened it
  base_ref VARCHAR, -- Branch that it merges into
  labels VARCHAR[], -- Its labels
  merged_at TIMESTAMP, -- When it was merged
  id VARCHAR, -- The review or comment
  act VARCHAR, -- review, comment or review_comment
  state VARCHAR, -- A review's verdict
  actor_id VARCHAR, -- Who made it
  acted_at TIMESTAMP, -- When
  asked_at TIMESTAMP, -- When the request that a review answers was made
  previous_review_at TIMESTAMP, -- For a review, when the same account last reviewed this pull request
  is_own BOOLEAN -- True if the pull request's author made it
);
