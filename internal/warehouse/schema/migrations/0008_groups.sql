CREATE TABLE pull_request_files ( -- Files that each pull request changes, the first 3,000 at most
  pull_request_id VARCHAR NOT NULL, -- The pull request
  path VARCHAR NOT NULL, -- The file's path after the change
  change_type VARCHAR, -- ADDED, MODIFIED, DELETED, RENAMED and so on
  additions BIGINT, -- Lines added
  deletions BIGINT -- Lines deleted
);

CREATE TABLE file_listings ( -- The pull requests whose files have been read
  pull_request_id VARCHAR NOT NULL, -- The pull request
  fingerprint VARCHAR -- What a sync compares to tell whether its files have changed
);

ALTER TABLE pull_request_commits ADD COLUMN coauthor_emails VARCHAR[]; -- Addresses in its Co-authored-by trailers, in lower case; null if they have not been read (personal)
ALTER TABLE commits ADD COLUMN coauthor_emails VARCHAR[]; -- Addresses in its Co-authored-by trailers, in lower case; null if they have not been read (personal)
