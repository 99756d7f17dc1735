CREATE TABLE repositories ( -- Repositories that a sync has read
  id VARCHAR NOT NULL, -- GitHub's node id
  name VARCHAR NOT NULL, -- Present name, as owner/name
  owner VARCHAR, -- Login of the owner
  owner_id VARCHAR, -- Node id of the owner
  url VARCHAR, -- Page on GitHub
  description VARCHAR, -- One-line description
  primary_language VARCHAR, -- Language with the most code
  stars BIGINT, -- Number of stars
  is_private BOOLEAN, -- True for private and internal repositories
  is_archived BOOLEAN, -- True if archived
  is_fork BOOLEAN, -- True for a fork
  created_at TIMESTAMP, -- When it was created
  pushed_at TIMESTAMP, -- Last push to any branch
  gone_at TIMESTAMP -- When a sync found it deleted; its rows stay
);

CREATE TABLE actors ( -- Accounts that the other tables name
  id VARCHAR NOT NULL, -- GitHub's node id
  login VARCHAR NOT NULL, -- Present login; a bot's has no [bot] suffix
  kind VARCHAR NOT NULL, -- User, Bot, Mannequin, Organization or EnterpriseUserAccount
  checked_at TIMESTAMP, -- When the login was last confirmed
  is_missing BOOLEAN -- GitHub no longer finds the account; the row goes once nothing names it
);

CREATE TABLE org_members ( -- Members of each organization target
  org VARCHAR NOT NULL, -- Login of the organization
  actor_id VARCHAR NOT NULL, -- The member
  org_id VARCHAR -- Node id of the organization
);

CREATE TABLE teams ( -- Teams of each organization target
  id VARCHAR NOT NULL, -- GitHub's node id
  org VARCHAR NOT NULL, -- Login of the organization
  slug VARCHAR NOT NULL, -- Name as it stands in URLs and mentions
  name VARCHAR, -- Display name
  parent_id VARCHAR, -- The parent team
  org_id VARCHAR -- Node id of the organization
);

CREATE TABLE team_members ( -- Members of each team, those of its child teams included
  team_id VARCHAR NOT NULL, -- The team
  actor_id VARCHAR NOT NULL, -- The member
  org_id VARCHAR -- Node id of the organization
);

CREATE TABLE pull_requests ( -- Pull requests as they stand now
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  number BIGINT NOT NULL, -- Number within the repository
  title VARCHAR, -- Title
  body VARCHAR, -- Description, in Markdown (personal)
  url VARCHAR, -- Page on GitHub
  state VARCHAR, -- OPEN, CLOSED or MERGED
  is_draft BOOLEAN, -- True while it is a draft
  review_decision VARCHAR, -- APPROVED, CHANGES_REQUESTED or REVIEW_REQUIRED, where reviews are required
  base_ref VARCHAR, -- Branch that it merges into
  head_ref VARCHAR, -- Branch that it comes from
  head_oid VARCHAR, -- Its newest commit
  merge_commit_oid VARCHAR, -- Commit that the merge made
  author_id VARCHAR, -- Who opened it; null for a deleted account
  author_association VARCHAR, -- The author's tie to the repository: MEMBER, CONTRIBUTOR, NONE and so on
  merged_by_id VARCHAR, -- Who merged it
  milestone VARCHAR, -- Title of its milestone
  created_at TIMESTAMP, -- When it was opened
  updated_at TIMESTAMP, -- GitHub's time of the last change
  closed_at TIMESTAMP, -- When it was closed or merged
  merged_at TIMESTAMP, -- When it was merged
  additions BIGINT, -- Lines added
  deletions BIGINT, -- Lines deleted
  changed_files BIGINT, -- Files changed
  reaction_count BIGINT, -- Reactions to the description
  comment_count BIGINT, -- GitHub's own count of conversation comments
  review_count BIGINT, -- GitHub's own count of reviews
  commit_count BIGINT, -- GitHub's own count of commits, of which it lists 250 at most
  fingerprint VARCHAR -- What a sync compares to tell whether the stored copy is current
);

CREATE TABLE issues ( -- Issues as they stand now
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  number BIGINT NOT NULL, -- Number within the repository
  title VARCHAR, -- Title
  body VARCHAR, -- Description, in Markdown (personal)
  url VARCHAR, -- Page on GitHub
  state VARCHAR, -- OPEN or CLOSED
  state_reason VARCHAR, -- COMPLETED, NOT_PLANNED, DUPLICATE or REOPENED
  issue_type VARCHAR, -- Name of its issue type
  author_id VARCHAR, -- Who opened it; null for a deleted account
  author_association VARCHAR, -- The author's tie to the repository: MEMBER, CONTRIBUTOR, NONE and so on
  milestone VARCHAR, -- Title of its milestone
  created_at TIMESTAMP, -- When it was opened
  updated_at TIMESTAMP, -- GitHub's time of the last change
  closed_at TIMESTAMP, -- When it was last closed
  reaction_count BIGINT, -- Reactions to the description
  comment_count BIGINT, -- GitHub's own count of comments
  fingerprint VARCHAR -- What a sync compares to tell whether the stored copy is current
);

CREATE TABLE labels ( -- Labels that each repository defines
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  name VARCHAR NOT NULL -- Present name
);

CREATE TABLE item_labels ( -- Labels that issues and pull requests carry now
  item_id VARCHAR NOT NULL, -- The issue or pull request
  name VARCHAR NOT NULL -- Name of the label
);

CREATE TABLE item_assignees ( -- Who issues and pull requests are assigned to now
  item_id VARCHAR NOT NULL, -- The issue or pull request
  actor_id VARCHAR NOT NULL -- The assignee
);

CREATE TABLE review_requests ( -- Reviews that are asked for and not yet given
  pull_request_id VARCHAR NOT NULL, -- The pull request
  actor_id VARCHAR, -- The account asked; null if a team was
  team_id VARCHAR, -- The team asked; null if an account was
  team VARCHAR -- That team's name, as org/slug
);

CREATE TABLE comments ( -- Conversation comments on issues and pull requests
  id VARCHAR NOT NULL, -- GitHub's node id
  item_id VARCHAR NOT NULL, -- The issue or pull request
  author_id VARCHAR, -- Who wrote it; null for a deleted account
  author_association VARCHAR, -- The author's tie to the repository
  created_at TIMESTAMP, -- When it was written
  updated_at TIMESTAMP, -- When it last changed
  body VARCHAR -- Text, in Markdown (personal)
);

CREATE TABLE reviews ( -- Reviews of pull requests
  id VARCHAR NOT NULL, -- GitHub's node id
  pull_request_id VARCHAR NOT NULL, -- The pull request
  author_id VARCHAR, -- The reviewer; null for a deleted account
  author_association VARCHAR, -- The reviewer's tie to the repository
  state VARCHAR, -- APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED or PENDING
  submitted_at TIMESTAMP, -- When it was submitted; null while pending
  body VARCHAR, -- Summary, in Markdown (personal)
  comment_count BIGINT -- GitHub's own count of its inline comments
);

CREATE TABLE review_comments ( -- Inline comments on a pull request's changes
  id VARCHAR NOT NULL, -- GitHub's node id
  pull_request_id VARCHAR NOT NULL, -- The pull request
  review_id VARCHAR, -- The review that it belongs to
  reply_to_id VARCHAR, -- The inline comment that it answers
  author_id VARCHAR, -- Who wrote it; null for a deleted account
  author_association VARCHAR, -- The author's tie to the repository
  path VARCHAR, -- File that it is about
  created_at TIMESTAMP, -- When it was written
  updated_at TIMESTAMP, -- When it last changed
  body VARCHAR -- Text, in Markdown (personal)
);

CREATE TABLE pull_request_commits ( -- Commits that each pull request holds now, the first 250 at most
  pull_request_id VARCHAR NOT NULL, -- The pull request
  oid VARCHAR NOT NULL, -- The commit's hash
  headline VARCHAR, -- First line of the message
  author_id VARCHAR, -- Account linked to the author's address, if any
  author_name VARCHAR, -- The author's name in git (personal)
  author_email VARCHAR, -- The author's address in git (personal)
  authored_at TIMESTAMP, -- Author date
  committed_at TIMESTAMP -- Committer date
);

CREATE TABLE events ( -- Timeline events of issues and pull requests
  id VARCHAR NOT NULL, -- GitHub's node id
  item_id VARCHAR NOT NULL, -- The issue or pull request
  type VARCHAR NOT NULL, -- GitHub's type name, such as ClosedEvent
  actor_id VARCHAR, -- Who did it; null for a deleted account
  created_at TIMESTAMP, -- When it happened
  position BIGINT, -- Place in the item's timeline, which orders events of one second
  label VARCHAR, -- Label added or removed
  board_id VARCHAR, -- Board that a board event is about
  status VARCHAR, -- Board column entered
  previous_status VARCHAR, -- Board column left
  target_id VARCHAR, -- Assignee, requested reviewer or team, dismissed review, former repository or linked item
  target_name VARCHAR, -- Name of that target, where it is a team, a repository or an item
  value VARCHAR, -- New title, milestone, issue type, base branch or commit, or the reason for closing
  previous_value VARCHAR -- What that value replaced; for a dismissal, the review's earlier state
);

CREATE TABLE commits ( -- Commits on each repository's default branch
  repository_id VARCHAR NOT NULL, -- The repository
  oid VARCHAR NOT NULL, -- The commit's hash
  headline VARCHAR, -- First line of the message
  author_id VARCHAR, -- Account linked to the author's address, if any
  author_name VARCHAR, -- The author's name in git (personal)
  author_email VARCHAR, -- The author's address in git (personal)
  authored_at TIMESTAMP, -- Author date
  committed_at TIMESTAMP, -- Committer date
  parent_count BIGINT, -- Number of parents: 2 or more for a merge commit
  seen_from_oid VARCHAR -- Tip of the branch when a sync last saw the commit on it
);

CREATE TABLE releases ( -- Releases; drafts only if the token may push
  id VARCHAR NOT NULL, -- GitHub's node id
  repository_id VARCHAR NOT NULL, -- Its repository
  tag VARCHAR, -- Name of its tag
  name VARCHAR, -- Title
  body VARCHAR, -- Release notes, in Markdown (personal)
  url VARCHAR, -- Page on GitHub
  author_id VARCHAR, -- Who made it
  is_draft BOOLEAN, -- True while it is a draft
  is_prerelease BOOLEAN, -- True for a prerelease
  created_at TIMESTAMP, -- When it was created
  published_at TIMESTAMP -- When it was published; null for a draft
);

CREATE TABLE targets ( -- What was asked to be synced, with the options that a bare sync repeats
  id VARCHAR, -- Node id of the owner or repository; null if GitHub never showed it
  name VARCHAR NOT NULL, -- Present login, or owner/name
  kind VARCHAR NOT NULL, -- Organization, User or Repository
  since VARCHAR, -- The value of --since; null for all history
  no_open BOOLEAN, -- True if open items from before --since are left out
  only_streams VARCHAR[], -- Streams named by --only; empty for all
  skip_streams VARCHAR[], -- Streams named by --skip
  public_only BOOLEAN, -- True if private repositories are left out
  skip_archived BOOLEAN, -- True if archived repositories are left out
  excludes VARCHAR[] -- Patterns given to --exclude
);

CREATE TABLE forgotten_repositories ( -- Bookkeeping: repositories that a sync of their owner leaves out since they were forgotten
  id VARCHAR NOT NULL, -- The repository
  owner_id VARCHAR -- Its owner
);

CREATE TABLE coverage ( -- The span of time over which each stream of each repository is complete
  repository_id VARCHAR NOT NULL, -- The repository
  stream VARCHAR NOT NULL, -- The stream, such as pulls or commits
  covered_from TIMESTAMP, -- Everything that changed since this time is stored; null for all history
  covered_to TIMESTAMP NOT NULL, -- Start of the last finished pass, by GitHub's clock
  includes_open BOOLEAN -- True if open items from before covered_from are stored too
);

CREATE TABLE gaps ( -- What GitHub would not give, why, and what to do about it
  subject VARCHAR NOT NULL, -- Name of what is incomplete, such as acme/app#12
  stream VARCHAR NOT NULL, -- Stream that it affects, or all
  reason VARCHAR NOT NULL, -- What went wrong
  remedy VARCHAR, -- What to do
  is_retryable BOOLEAN, -- True if something is unread and each sync tries again; false for a cap or a missing scope
  subject_id VARCHAR, -- Node id of the subject, or the name of a feature
  repository_id VARCHAR, -- Repository that it lies in, if any
  noticed_at TIMESTAMP -- When a sync last met it
);

CREATE TABLE runs ( -- Each sync, what it changed and what it cost
  id BIGINT NOT NULL, -- Counts up from 1
  command VARCHAR, -- The command that ran
  targets VARCHAR[], -- Its targets
  started_at TIMESTAMP, -- Start, by GitHub's clock
  finished_at TIMESTAMP, -- End; null while it runs, and after it was killed
  outcome VARCHAR, -- complete, incomplete, interrupted or failed; null without an end
  new BIGINT, -- Items, releases and commits added
  changed BIGINT, -- Items and releases changed
  deleted BIGINT, -- Items, releases and commits deleted
  gaps BIGINT, -- Gaps in the warehouse at its end
  requests BIGINT, -- Requests sent, retries included
  points BIGINT, -- GraphQL points spent
  quota_remaining BIGINT, -- GraphQL points left at its end; null where there is no limit
  quota_limit BIGINT, -- GraphQL points allowed per hour
  quota_reset_at TIMESTAMP -- When that quota was to be refilled
);

CREATE TABLE sync_marks ( -- Bookkeeping: what each stream's last pass saw, so that the next can tell what moved
  repository_id VARCHAR NOT NULL, -- The repository
  stream VARCHAR NOT NULL, -- The stream
  fingerprint VARCHAR, -- Query version and parts read, a digest of the releases, or the branch's tip
  total BIGINT, -- GitHub's count of the stream's items
  highest_number BIGINT, -- Highest item number seen
  resume_oid VARCHAR, -- Tip from which an unfinished walk of the history began
  resume_cursor VARCHAR, -- Where that walk stopped
  resume_from TIMESTAMP -- How far back that walk was to go; null for all history
);

CREATE TABLE pending_items ( -- Bookkeeping: items that the next sync fetches whatever their fingerprint
  item_id VARCHAR NOT NULL, -- The issue or pull request
  repository_id VARCHAR NOT NULL, -- Its repository
  stream VARCHAR NOT NULL, -- pulls or issues
  number BIGINT -- Its number
);
