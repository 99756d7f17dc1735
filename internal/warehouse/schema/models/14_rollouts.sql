-- Package shipping fills these tables, since SQL cannot walk a long history quickly. Like the digests, they hold nothing of their own.

CREATE OR REPLACE TABLE rollout_sources ( -- Bookkeeping: where each repository's deployments come from
  repository_id VARCHAR, -- The repository
  source VARCHAR, -- In words, such as "environments Production, prod-eu"; null if it has none
  kind VARCHAR, -- environments, releases, workflow or merges; null if it has none
  stream VARCHAR, -- The stream that reads them: deployments, releases, ci or pulls
  is_configured BOOLEAN, -- True if the config names the source
  fingerprint VARCHAR -- A digest of the source and the facts, which tells when the repository's rows are stale
);

CREATE OR REPLACE TABLE rollouts ( -- Bookkeeping: what counts as a deployment, without repeats of the commit before
  repository_id VARCHAR, -- Its repository
  id VARCHAR, -- The deployment, release, workflow run or pull request
  position BIGINT, -- Its place among the repository's, from 1
  name VARCHAR, -- The environment, the tag, the workflow with its run's number, or the pull request's number
  url VARCHAR, -- Page on GitHub
  commit_oid VARCHAR, -- The commit that it deployed; null if that is unknown
  author_id VARCHAR, -- Who made it
  deployed_at TIMESTAMP, -- When it happened
  is_assumed BOOLEAN, -- True if that is its creation, as nothing tells when it succeeded
  is_rollback BOOLEAN, -- True if its commit is an ancestor of the one before
  is_traced BOOLEAN -- False if, for want of stored commits, it may have shipped more than is credited to it, or be a rollback
);

CREATE OR REPLACE TABLE shipments ( -- Bookkeeping: merged pull requests that are out, or may be. One that is known not to be has no row
  repository_id VARCHAR, -- Its repository
  pull_request_id VARCHAR, -- The pull request
  rollout_id VARCHAR, -- What shipped it; null if the repository's first deployment contained it, or if it is not traced
  is_traced BOOLEAN -- False if, for want of stored commits, it is unknown what shipped it, if anything did
);

CREATE OR REPLACE TABLE failed_rollouts ( -- Bookkeeping: attempts to deploy that ended in failure or error
  repository_id VARCHAR, -- Its repository
  id VARCHAR, -- The deployment or workflow run
  name VARCHAR, -- The environment, or the workflow with its run's number
  url VARCHAR, -- Page on GitHub
  author_id VARCHAR, -- Who made it
  failed_at TIMESTAMP -- When it failed
);
