CREATE TABLE discussions ( -- Discussions as they stand now
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  number BIGINT NOT NULL, -- Number within the repository, shared with issues and pull requests
  title VARCHAR, -- Title
  body VARCHAR, -- Opening post, in Markdown (personal)
  url VARCHAR, -- Page on GitHub
  state VARCHAR, -- OPEN or CLOSED
  state_reason VARCHAR, -- RESOLVED, OUTDATED, DUPLICATE or REOPENED
  category VARCHAR, -- Name of its category
  is_question BOOLEAN, -- True if its category takes answers
  labels VARCHAR[], -- Its labels
  author_id VARCHAR, -- Who opened it; null for a deleted account
  author_association VARCHAR, -- The author's tie to the repository: MEMBER, CONTRIBUTOR, NONE and so on
  created_at TIMESTAMP, -- When it was opened
  updated_at TIMESTAMP, -- GitHub's time of the last change
  closed_at TIMESTAMP, -- When it was closed
  answer_id VARCHAR, -- The comment or reply that was accepted as its answer
  answered_at TIMESTAMP, -- When that was accepted
  comment_count BIGINT, -- GitHub's count of its comments, without replies
  fingerprint VARCHAR -- What a sync compares to tell whether it has changed
);

CREATE TABLE discussion_comments ( -- Comments on discussions, and the replies to them
  id VARCHAR NOT NULL, -- GitHub's node id
  discussion_id VARCHAR NOT NULL, -- The discussion
  reply_to_id VARCHAR, -- The comment that it replies to; null for a comment
  author_id VARCHAR, -- Who wrote it; null for a deleted account
  created_at TIMESTAMP, -- When it was written
  body VARCHAR -- Text, in Markdown (personal)
);
