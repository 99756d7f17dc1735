-- The rows of pull_request_flow, before anything is worked out from reviews.
CREATE OR REPLACE MACRO dated_pull_requests() AS TABLE
SELECT p.id, repository_id, r.name AS repository, number, title, r.url || '/pull/' || number AS url,
  author_id, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot, base_ref, labels,
  created_at, if(landed_at <= as_of(), landed_at, NULL) AS merged_at, closed_as_of(closed_at, turns) AS closed_at, additions, deletions, comments,
  landed_at, reviews, peer_reviews, drafts, first_authored_at, closer_type
FROM (SELECT *, counted_merge(merged_at, closed_at, closer_type, labels) AS landed_at FROM pull_request_digests WHERE created_at <= as_of()) p
LEFT JOIN repository_names() r ON r.id = p.repository_id LEFT JOIN logins() a ON a.id = p.author_id;

CREATE OR REPLACE VIEW pull_request_flow ( -- Each pull request with the length of its stages. A review counts if a human other than the author gave it by the merge
  id, -- The pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  base_ref, -- Branch that it merges into
  labels, -- Its labels
  created_at, -- When it was opened
  first_review_at, -- Its first review that counts
  last_approval_at, -- Its last approval that counts
  merged_at, -- When it was merged, or closed in a way that the config's conventions count as a merge
  closed_at, -- When it was closed or merged, if it is
  additions, -- Lines added; null if GitHub counts no file and no line
  deletions, -- Lines deleted; null likewise
  comments, -- Conversation comments
  reviews, -- Submitted reviews by anyone, with approving comments and without bare replies
  coding_hours, -- Earliest authored commit to creation, at least 0
  draft_hours, -- Time as a draft before the first review that counts
  first_review_hours, -- Creation to that review, less the time as a draft
  review_hours, -- That review to the merge
  approval_wait_hours, -- The last approval that counts to the merge
  merge_hours, -- Creation to the merge
  may_be_merged -- True if merged_by_commit is set and what closed it is not known, so that it counts as unmerged
) AS
WITH approved AS (
  SELECT item_id AS id, count(*) FILTER (act = 'comment') AS approving_comments,
    min(acted_at) FILTER (counts) AS first_approving_at, max(acted_at) FILTER (counts) AS last_approving_at
  FROM (SELECT *, review_counts(false, false, acted_at, merged_at) AND acted_at <= as_of() AS counts FROM approving_comments())
  GROUP BY item_id
), counted AS (
  SELECT d.*, counted_reviews(peer_reviews, bot_ids, least(landed_at, as_of())) AS counted,
    settings_merged_by_commit() AND landed_at IS NULL AND coalesce(closer_type IN ('unread', 'hidden'), false) AS may_be_merged
  FROM dated_pull_requests() d, bot_list()
), timed AS (
  SELECT *, least(counted[1].submitted_at, first_approving_at) AS first_review_at,
    greatest(list_filter(counted, lambda r: r.approves)[-1].submitted_at, last_approving_at) AS last_approval_at
  FROM counted LEFT JOIN approved USING (id)
), drafted AS (
  SELECT *, CASE WHEN first_review_at IS NOT NULL THEN hours_as_draft(drafts, least(created_at, first_review_at), first_review_at) END AS draft_hours
  FROM timed
)
SELECT id, repository_id, repository, number, title, url, author_id, author, author_is_bot, base_ref, labels,
  created_at, first_review_at, last_approval_at, merged_at, closed_at, additions, deletions,
  comments, reviews + coalesce(approving_comments, 0),
  hours_between(CASE WHEN first_authored_at IS NOT NULL THEN least(first_authored_at, created_at) END, created_at),
  draft_hours, hours_between(created_at, first_review_at) - draft_hours, hours_between(first_review_at, merged_at),
  hours_between(last_approval_at, merged_at), hours_between(created_at, merged_at), may_be_merged
FROM drafted;
