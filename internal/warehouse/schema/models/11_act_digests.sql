CREATE OR REPLACE TABLE act_digests ( -- Bookkeeping: each review and comment on a pull request, with what the models need from it
  item_id VARCHAR, -- The pull request
  repository_id VARCHAR, -- Its repository
  number BIGINT, -- Its number
  author_id VARCHAR, -- Who opened it
  base_ref VARCHAR, -- Branch that it merges into
  labels VARCHAR[], -- Its labels
  merged_at TIMESTAMP, -- When it was merged
  closed_at TIMESTAMP, -- When it was closed, if it is
  closer_type VARCHAR, -- What closed it, if it is unmerged
  id VARCHAR, -- The review or comment
  act VARCHAR, -- review, comment, review_comment, or reply for a review that only wraps replies
  state VARCHAR, -- A review's verdict
  actor_id VARCHAR, -- Who made it
  acted_at TIMESTAMP, -- When
  previous_review_at TIMESTAMP, -- For a review, when the same account last reviewed this pull request
  is_own BOOLEAN, -- True if the pull request's author made it
  requests TIMESTAMP[], -- For a review or a comment, when its maker was asked since their last review or a withdrawal; null if not
  drafts STRUCT(started_at TIMESTAMP, ended_at TIMESTAMP)[] -- If they were asked, the times that the pull request was a draft
);
