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
  merged_at, -- When it was merged
  closed_at, -- When it was closed or merged, if it is
  additions, -- Lines added; null if GitHub counts no file and no line
  deletions, -- Lines deleted; null likewise
  comments, -- Conversation comments
  reviews, -- Submitted reviews, by anyone
  coding_hours, -- Earliest authored commit to creation, at least 0
  draft_hours, -- Time as a draft before the first review that counts
  first_review_hours, -- Creation to that review, less the time as a draft
  review_hours, -- That review to the merge
  approval_wait_hours, -- The last approval that counts to the merge
  merge_hours -- Creation to the merge
) AS
WITH counted AS (
  SELECT d.* REPLACE (if(merged_at <= as_of(), merged_at, NULL) AS merged_at),
    list_filter(counted_reviews(peer_reviews, bot_ids), lambda r: r.submitted_at <= as_of()) AS counted
  FROM pull_request_digests d, (SELECT coalesce(list(id), []) AS bot_ids FROM bots)
  WHERE created_at <= as_of()
), timed AS (
  SELECT *, counted[1].submitted_at AS first_review_at, list_filter(counted, lambda r: r.approves)[-1].submitted_at AS last_approval_at FROM counted
), drafted AS (
  SELECT *, CASE WHEN first_review_at IS NOT NULL THEN coalesce(list_sum(list_transform(drafts,
    lambda d: hours_between(least(d.started_at, first_review_at), least(d.ended_at, first_review_at)))), 0) END AS draft_hours
  FROM timed
)
SELECT p.id, p.repository_id, r.name, number, title, r.url || '/pull/' || number,
  author_id, a.login, coalesce(a.is_bot, false), base_ref, labels,
  p.created_at, first_review_at, last_approval_at, merged_at, closed_as_of(closed_at, turns), additions, deletions, comments, reviews,
  hours_between(CASE WHEN first_authored_at IS NOT NULL THEN least(first_authored_at, p.created_at) END, p.created_at),
  draft_hours, hours_between(p.created_at, first_review_at) - draft_hours, hours_between(first_review_at, merged_at),
  hours_between(last_approval_at, merged_at), hours_between(p.created_at, merged_at)
FROM drafted p LEFT JOIN repository_names() r ON r.id = p.repository_id LEFT JOIN logins() a ON a.id = p.author_id;
