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
