ALTER TABLE commits ADD COLUMN parent_oids VARCHAR[]; -- Its parents, the first one first; null if they have not been read
ALTER TABLE targets ADD COLUMN with_streams VARCHAR[]; -- Streams named by --with
ALTER TABLE releases ADD COLUMN commit_oid VARCHAR; -- The commit that its tag names; null for a draft with no tag, or if it has not been read
ALTER TABLE sync_marks ADD COLUMN expired_before TIMESTAMP; -- GitHub may have discarded rows from before this time unread; null if nothing was lost
ALTER TABLE sync_marks ADD COLUMN default_branch VARCHAR; -- For commits, the name of the branch that was read
ALTER TABLE sync_marks ADD COLUMN upgrades BIGINT; -- How many upgrades that fetch history the pass knew of, so that a sync announces the newer ones

CREATE TABLE side_commits ( -- Commits off the default branch that lead from a deployed or released commit back to it
  repository_id VARCHAR NOT NULL, -- The repository
  oid VARCHAR NOT NULL, -- The commit's hash
  parent_oids VARCHAR[], -- Its parents, the first one first; null if GitHub does not have the commit
  committed_at TIMESTAMP -- Committer date
);

CREATE TABLE deployments ( -- Deployments to any environment. They stay when GitHub discards them
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  environment VARCHAR, -- Where it deploys to
  commit_oid VARCHAR, -- The commit that it deploys
  task VARCHAR, -- What it was asked to do, such as deploy
  state VARCHAR, -- Its state when it was last read: ACTIVE, INACTIVE, FAILURE and so on
  author_id VARCHAR, -- Who made it; null for a deleted account
  created_at TIMESTAMP -- When it was created
);

CREATE TABLE deployment_statuses ( -- Statuses of deployments. GitHub discards all but the newest after 90 days, and they stay here
  id VARCHAR NOT NULL, -- GitHub's node id
  deployment_id VARCHAR NOT NULL, -- The deployment
  state VARCHAR, -- SUCCESS, FAILURE, ERROR, INACTIVE, IN_PROGRESS and so on
  created_at TIMESTAMP -- When it was reported
);

CREATE TABLE workflow_runs ( -- Runs of GitHub Actions workflows. They stay when GitHub discards them
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  workflow VARCHAR, -- Name of its workflow
  workflow_id BIGINT, -- GitHub's number for that workflow, which outlasts a change of name
  number BIGINT, -- Number among that workflow's runs
  title VARCHAR, -- Its title
  url VARCHAR, -- Page on GitHub
  event VARCHAR, -- What started it, such as push or pull_request
  branch VARCHAR, -- Branch that it ran on
  is_from_fork BOOLEAN, -- True if that branch is another repository's
  commit_oid VARCHAR, -- Commit that it ran on
  author_id VARCHAR, -- Who started its first attempt
  attempt BIGINT, -- Its latest attempt, from 1
  conclusion VARCHAR, -- How that ended: SUCCESS, FAILURE, CANCELLED and so on; null while it runs
  job_count BIGINT, -- Jobs that GitHub gave for it, over all attempts; null if they could not be read
  created_at TIMESTAMP -- When its first attempt was created
);

CREATE TABLE workflow_jobs ( -- Each time that a job ran, over all attempts of its run
  id VARCHAR NOT NULL, -- GitHub's node id
  run_id VARCHAR NOT NULL, -- The run
  name VARCHAR, -- The job's name
  conclusion VARCHAR, -- SUCCESS, FAILURE, CANCELLED, SKIPPED and so on; null while it runs
  started_at TIMESTAMP, -- When it started
  completed_at TIMESTAMP -- When it ended
);
