ALTER TABLE gaps ADD COLUMN missing_from VARCHAR[]; -- The tables that lack rows because of it; empty or null if any of the stream's may
ALTER TABLE collector ADD COLUMN pace_milliseconds BIGINT; -- The response time per minute that collection keeps to after a secondary rate limit
ALTER TABLE collector ADD COLUMN limited_at TIMESTAMP; -- The latest secondary rate limit; null if there was none

CREATE TABLE job_commits ( -- Bookkeeping: how often each job has written, by which it notices that an earlier copy has replaced the file
  job VARCHAR NOT NULL, -- sync or scout
  commits BIGINT NOT NULL -- Writes so far
);

ALTER TABLE sync_marks ADD COLUMN newest_update TIMESTAMP; -- Latest update time among the items when the pass began
ALTER TABLE sync_marks ADD COLUMN unstored BIGINT; -- GitHub's count of items, less the stored ones that were opened within the coverage
ALTER TABLE sync_marks ADD COLUMN is_at_cap BOOLEAN; -- True if the releases have reached GitHub's cap, and gaps tells whether any are missing

ALTER TABLE runs ADD COLUMN cause VARCHAR; -- The error that stopped it, if one did

CREATE TABLE column_renames ( -- Each new name of a board's column that a sync has seen. GitHub keeps no record, so this cannot be collected again
  board_id VARCHAR NOT NULL, -- The board
  option_id VARCHAR NOT NULL, -- The column: an option of the Status field
  previous_name VARCHAR, -- Its name before
  name VARCHAR, -- Its name after
  noticed_at TIMESTAMP -- Start of the sync that saw it
);

CREATE TABLE unsynced_streams ( -- The streams of stored repositories that no target reads. Their rows count, and hold nothing back
  repository_id VARCHAR NOT NULL, -- The repository
  stream VARCHAR NOT NULL, -- The stream
  reason VARCHAR NOT NULL -- Why it is left out
);

-- Each sync fills this afresh. Until the next, it has what the targets' options plainly show.
INSERT INTO unsynced_streams
SELECT r.id, s.stream, CASE
    WHEN bool_and(t.skip_archived AND r.is_archived) THEN 'left out by --skip-archived'
    WHEN bool_and(t.public_only AND r.is_private) THEN 'left out by --public'
    ELSE 'left out by --only or --skip' END
FROM repositories r JOIN targets t ON t.id IN (r.id, r.owner_id),
  unnest(['pulls', 'issues', 'releases', 'commits', 'boards', 'links']) s(stream)
GROUP BY r.id, s.stream
HAVING bool_and(coalesce((t.skip_archived AND r.is_archived) OR (t.public_only AND r.is_private) OR list_contains(t.skip_streams, s.stream)
  OR (len(t.only_streams) > 0 AND NOT list_contains(t.only_streams, s.stream)), false));

UPDATE gaps SET missing_from = CASE
    WHEN reason LIKE 'GitHub lists % of its % commits' THEN ['pull_request_commits']
    WHEN reason LIKE 'GitHub lists % of its % inline comments' THEN ['review_comments']
    WHEN reason LIKE 'GitHub lists % of its % comments' THEN ['comments']
    WHEN reason LIKE 'GitHub lists % of its % reviews' THEN ['reviews', 'review_comments']
    WHEN reason LIKE 'GitHub lists % of its % assignees' THEN ['item_assignees']
    WHEN reason LIKE 'GitHub lists % of its % labels' THEN ['item_labels']
    WHEN reason LIKE 'a team that was asked to review is hidden %' THEN ['review_requests']
    WHEN reason LIKE 'it is linked to an item that is hidden %' THEN ['links']
  END
WHERE NOT is_retryable;

ALTER TABLE events ADD COLUMN closer_type VARCHAR; -- What closed a pull request: Commit, PullRequest, ProjectV2, none, or hidden from the token; null if not read
ALTER TABLE events ADD COLUMN closer_id VARCHAR; -- That commit's hash, or that pull request's id
