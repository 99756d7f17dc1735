CREATE OR REPLACE TABLE pull_request_digests ( -- Bookkeeping: each pull request with what the models need from its children
  id VARCHAR, -- The pull request
  repository_id VARCHAR, -- Its repository
  number BIGINT, -- Its number
  title VARCHAR, -- Title
  author_id VARCHAR, -- Who opened it
  base_ref VARCHAR, -- Branch that it merges into
  labels VARCHAR[], -- Its labels
  created_at TIMESTAMP, -- When it was opened
  closed_at TIMESTAMP, -- When it was closed, if it is
  merged_at TIMESTAMP, -- When it was merged
  additions BIGINT, -- Lines added
  deletions BIGINT, -- Lines deleted
  comments BIGINT, -- Conversation comments
  reviews BIGINT, -- Submitted reviews, without bare replies
  first_authored_at TIMESTAMP, -- Earliest author date of its commits
  peer_reviews STRUCT(author_id VARCHAR, submitted_at TIMESTAMP, approves BOOLEAN)[], -- Reviews by others up to the merge, in order
  drafts STRUCT(started_at TIMESTAMP, ended_at TIMESTAMP)[], -- The times that it was a draft
  turns TIMESTAMP[], -- Its closes and reopenings in turn, if it was ever reopened
  closer_type VARCHAR, -- If it is closed and unmerged, what closed it last: as in events, or unread
  head_ref VARCHAR, -- Branch that it comes from
  reverted_repository VARCHAR, -- If its body starts as that of GitHub's revert button does, the repository that it names, in lower case
  reverted_number BIGINT, -- The pull request that it names there
  responses STRUCT(created_at TIMESTAMP, author_id VARCHAR)[], -- The first comment or submitted review of each other account, in order
  author_association VARCHAR, -- The author's tie to the repository
  is_open BOOLEAN, -- True while it is open
  is_draft BOOLEAN, -- True while it is a draft
  review_decision VARCHAR, -- GitHub's review decision
  changed_files BIGINT, -- Files changed
  updated_at TIMESTAMP, -- If it is open, GitHub's time of the last change
  ready_at TIMESTAMP, -- If it is open, when it was last marked as ready for review
  moves STRUCT(moved_at TIMESTAMP, actor_id VARCHAR)[], -- If it is open, the last thing that each account did to move it on, the newest first
  reviewers STRUCT(author_id VARCHAR, objection STRUCT(acted_at TIMESTAMP, id VARCHAR))[] -- If it is open, the others who reviewed it, each with their latest verdict if that asks for changes
);
