CREATE OR REPLACE VIEW open_pull_requests ( -- Open pull requests outside archived and deleted repositories, with who is being waited for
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
  size, -- Lines added and deleted; null if GitHub counts no changed file
  created_at, -- When it was opened
  updated_at, -- GitHub's time of the last change
  is_draft, -- True while it is a draft
  review_decision, -- GitHub's review decision
  is_reviewed, -- True if a human other than the author has submitted a review
  waiting_for, -- The reviewers and teams asked, and the author when it is their turn
  waiting_since, -- When it last became ready; its creation, for a draft or one that never was a draft
  idle_since, -- Its creation, its newest commit, or the last thing that a human did to move it on
  needs_changes, -- True if changes are requested: by GitHub's review decision, or with none, by another human's latest verdict
  queues -- Whose queue holds it: those waited for, anyone else asked to review unless it is a draft, and the members of the teams asked
) AS
WITH open AS (
  FROM pull_requests WHERE state = 'OPEN'
), answered AS (
  -- A review ends its author's request on GitHub, but an approving comment leaves it standing.
  SELECT item_id AS pull_request_id, actor_id FROM approving_comments() c
  ANTI JOIN events e ON e.item_id = c.item_id AND e.target_id = c.actor_id AND e.type = 'ReviewRequestedEvent' AND e.created_at > c.acted_at
  WHERE act = 'comment'
), requests AS (
  SELECT pull_request_id AS id, team_id, coalesce(a.login, team) AS name
  FROM review_requests q ANTI JOIN answered USING (pull_request_id, actor_id) LEFT JOIN actors a ON a.id = q.actor_id WHERE name IS NOT NULL
), asked AS (
  SELECT id, list_sort(list(name)) AS asked FROM requests GROUP BY ALL
), asked_by_team AS (
  -- Nobody reviews their own work, though their team is asked to.
  SELECT q.id, list(a.login) AS asked_by_team
  FROM requests q JOIN open p USING (id) JOIN team_members m USING (team_id) JOIN actors a ON a.id = m.actor_id
  WHERE a.id IS DISTINCT FROM p.author_id GROUP BY ALL
), verdicts AS (
  SELECT pull_request_id AS id, actor_id, arg_max(state, (acted_at, id)) FILTER (state <> 'COMMENTED') AS verdict
  FROM pull_request_acts WHERE act = 'review' AND NOT is_own AND NOT actor_is_bot AND pull_request_id IN (SELECT id FROM open)
  GROUP BY pull_request_id, actor_id
), reviewed AS (
  SELECT id, bool_or(verdict = 'CHANGES_REQUESTED') AS has_objection FROM verdicts GROUP BY ALL
), moves AS (
  -- A commit has no actor here, since it counts whoever made it.
  SELECT pull_request_id AS id, NULL AS actor_id, committed_at AS moved_at, false AS makes_ready FROM pull_request_commits
  UNION ALL SELECT item_id, author_id, created_at, false FROM comments
  UNION ALL SELECT pull_request_id, author_id, submitted_at, false FROM reviews WHERE state <> 'PENDING'
  UNION ALL SELECT item_id, actor_id, created_at, type = 'ReadyForReviewEvent'
  FROM events WHERE type IN ('ReadyForReviewEvent', 'ReopenedEvent', 'HeadRefForcePushedEvent')
), moved AS (
  SELECT m.id, max(moved_at) FILTER (makes_ready) AS ready_at, max(moved_at) FILTER (b.id IS NULL) AS moved_at
  FROM (FROM moves WHERE id IN (SELECT id FROM open)) m LEFT JOIN bots b ON b.id = m.actor_id GROUP BY ALL
), judged AS (
  SELECT p.*, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot, asked, asked_by_team, ready_at, moved_at,
    reviewed.id IS NOT NULL AS is_reviewed,
    coalesce(review_decision = 'CHANGES_REQUESTED', has_objection, false) AS needs_changes,
    asked IS NOT NULL AND NOT is_draft AND review_decision IS DISTINCT FROM 'APPROVED' AS is_reviewers_turn,
    a.login IS NOT NULL AND (is_draft OR needs_changes OR (is_reviewed AND NOT is_reviewers_turn)) AS is_authors_turn,
    list_concat(if(is_reviewers_turn, asked, []), if(is_authors_turn, [a.login], [])) AS waiting_for
  FROM open p LEFT JOIN reviewed USING (id) LEFT JOIN moved USING (id) LEFT JOIN asked USING (id) LEFT JOIN asked_by_team USING (id)
    LEFT JOIN logins() a ON a.id = p.author_id
)
SELECT p.id, repository_id, r.name, number, title, p.url, author_id, author, author_is_bot,
  base_ref, labels, if(changed_files = 0, NULL, additions + deletions), p.created_at, updated_at, is_draft, review_decision, is_reviewed,
  waiting_for, if(is_draft, p.created_at, coalesce(ready_at, p.created_at)), greatest(p.created_at, moved_at), needs_changes,
  list_sort(list_distinct(if(is_draft, waiting_for, list_concat(waiting_for, asked, asked_by_team))))
FROM judged p JOIN (SELECT id, labels FROM pull_request_digests WHERE closed_at IS NULL) USING (id)
  JOIN repositories r ON r.id = p.repository_id
WHERE NOT r.is_archived AND r.gone_at IS NULL;
