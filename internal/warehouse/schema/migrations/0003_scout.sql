CREATE SCHEMA scout;

CREATE TABLE scout.repositories ( -- Repositories that a crawl has found or an import has brought
  id VARCHAR NOT NULL, -- GitHub's node id
  name VARCHAR NOT NULL, -- Present name, as owner/name
  owner VARCHAR, -- Login of the owner
  owner_type VARCHAR, -- User or Organization
  description VARCHAR, -- One-line description
  url VARCHAR, -- Page on GitHub
  homepage_url VARCHAR, -- Its own site
  license VARCHAR, -- SPDX id of its licence
  size_kb BIGINT, -- Size on GitHub's disk
  stars BIGINT, -- Stars
  forks BIGINT, -- Forks
  open_issues BIGINT, -- Open issues, without pull requests
  primary_language VARCHAR, -- Language with the most code
  is_archived BOOLEAN, -- True if archived
  is_fork BOOLEAN, -- True for a fork
  is_template BOOLEAN, -- True for a template
  is_private BOOLEAN, -- True if it is private, and the token may see it
  created_at TIMESTAMP, -- When it was created
  updated_at TIMESTAMP, -- GitHub's time of the last change
  pushed_at TIMESTAMP, -- Last push to any branch
  labels VARCHAR[] DEFAULT [], -- Labels that it defines
  languages VARCHAR[] DEFAULT [], -- Its languages, the largest first
  language_bytes BIGINT[] DEFAULT [], -- Bytes of each of those languages
  topics VARCHAR[] DEFAULT [], -- Its topics
  readme_path VARCHAR, -- Path of its README
  readme_length BIGINT DEFAULT 0, -- Characters in the README; 0 with none
  readme_score DOUBLE DEFAULT 0, -- 0 to 1: a fifth each for length, headings, badges, install instructions and a demo
  releases BIGINT, -- Number of releases
  latest_release VARCHAR, -- Tag of the latest release
  latest_release_at TIMESTAMP, -- When that was published
  commits BIGINT, -- Commits on the default branch
  last_commit_oid VARCHAR, -- The newest of them
  last_commit_at TIMESTAMP, -- Its committer date
  branches BIGINT, -- Branches
  watchers BIGINT, -- Watchers
  issues BIGINT, -- Issues in any state
  pull_requests BIGINT, -- Pull requests in any state
  open_pull_requests BIGINT, -- Open pull requests
  contributors BIGINT, -- Contributors with an account; null if unknown
  potential_score DOUBLE, -- 0 to 100; null only until the crawl that found it has scored
  age_tier VARCHAR, -- Emerging, Growing or Established
  maturity_tier VARCHAR, -- Seed, Traction or Scale
  scraped_at TIMESTAMP, -- First sighting
  checked_at TIMESTAMP, -- Last sighting by a crawl or a poll
  snapshot_at TIMESTAMP, -- Its newest snapshot
  enriched_at TIMESTAMP, -- When its lists, README and counts were last read; null before that
  gone_at TIMESTAMP, -- When a poll found it deleted or hidden; rankings leave it out
  needs_enrichment BOOLEAN DEFAULT false, -- Bookkeeping: the next crawl that finds it enriches it
  needs_contributors BOOLEAN DEFAULT false, -- Bookkeeping: the next crawl that finds it counts its contributors
  is_imported BOOLEAN DEFAULT false, -- Bookkeeping: its id may be a legacy one, so it is matched by name
  etag VARCHAR -- Bookkeeping: makes an unchanged REST poll free
);

CREATE TABLE scout.readmes ( -- The README of each repository that has one
  repository_id VARCHAR NOT NULL, -- The repository
  text VARCHAR -- Its text, as far as GitHub gives it (personal)
);

CREATE TABLE scout.repo_snapshots ( -- Counts of each repository over time. They cannot be collected again
  repository_id VARCHAR NOT NULL, -- The repository
  taken_at TIMESTAMP NOT NULL, -- When, by GitHub's clock
  stars BIGINT, -- Stars
  forks BIGINT, -- Forks
  open_issues BIGINT -- Open issues
);

CREATE TABLE scout.sightings ( -- Which query found each repository
  repository_id VARCHAR NOT NULL, -- The repository
  query VARCHAR NOT NULL, -- The query, as it was given
  first_found_at TIMESTAMP, -- When that query first found it
  last_found_at TIMESTAMP -- When it last did
);

CREATE TABLE scout.crawl_runs ( -- Each crawl, what it found and what it cost
  id BIGINT NOT NULL, -- Counts up from 1
  query VARCHAR, -- Its query
  shard VARCHAR, -- Its --shard
  started_at TIMESTAMP, -- Start, by GitHub's clock
  finished_at TIMESTAMP, -- End; null while it runs, and after it was killed
  outcome VARCHAR, -- complete, incomplete, interrupted or failed; null without an end
  matches BIGINT, -- GitHub's count of the matches in the slices that it read
  found BIGINT, -- Distinct repositories among them that GitHub listed
  slices BIGINT, -- Slices read
  new BIGINT, -- Repositories stored for the first time
  refreshed BIGINT, -- Those whose counts or times had changed
  skipped BIGINT, -- Those that had not
  snapshots BIGINT, -- Snapshots taken
  enriched BIGINT, -- Repositories enriched
  errors BIGINT, -- Slices and repositories that could not be read
  requests BIGINT, -- Requests sent, retries included
  points BIGINT, -- GraphQL points spent
  rest_calls BIGINT -- REST calls charged
);

CREATE TABLE scout.done_slices ( -- Bookkeeping: the creation times that an unfinished crawl has read, so that it can resume
  crawl VARCHAR NOT NULL, -- The query and the options that it holds for
  search VARCHAR NOT NULL, -- The query's terms for one language
  created_from BIGINT, -- First second, since 1970
  created_to BIGINT, -- Last second, included
  done_at TIMESTAMP -- When it was read
);
