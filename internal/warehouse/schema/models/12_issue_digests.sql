-- Whether a reason for closing means that the work was not done. Old issues have no reason, and count as done.
CREATE OR REPLACE MACRO is_drop(reason) AS coalesce(reason IN ('NOT_PLANNED', 'DUPLICATE'), false);

CREATE OR REPLACE MACRO is_completion(closed_at, drops) AS closed_at IS NOT NULL AND NOT list_contains(drops, closed_at);

CREATE OR REPLACE TABLE issue_digests ( -- Bookkeeping: each issue with what the models need from its children
  id VARCHAR, -- The issue
  repository_id VARCHAR, -- Its repository
  number BIGINT, -- Its number
  title VARCHAR, -- Title
  author_id VARCHAR, -- Who opened it
  issue_type VARCHAR, -- Name of its type
  labels VARCHAR[], -- Its labels
  created_at TIMESTAMP, -- When it was opened
  closed_at TIMESTAMP, -- When it was closed, if it is
  responses STRUCT(created_at TIMESTAMP, author_id VARCHAR)[], -- The first comment of each other account, in order
  turns TIMESTAMP[], -- Its closes and reopenings in turn
  drops TIMESTAMP[], -- Its closes as not planned or as a duplicate
  author_association VARCHAR -- The author's tie to the repository
);
