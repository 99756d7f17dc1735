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
-- DuckDB works out every column of a view that has a materialized part, be it read or not.
WITH approving AS NOT MATERIALIZED (
  FROM approving_comments() WHERE act <> 'reply'
), answered AS NOT MATERIALIZED (
  -- A review ends its author's request on GitHub, but an approving comment leaves it standing.
  SELECT item_id AS pull_request_id, actor_id FROM approving c
  ANTI JOIN events e ON e.item_id = c.item_id AND e.target_id = c.actor_id AND e.type = 'ReviewRequestedEvent' AND e.created_at > c.acted_at
  WHERE act = 'comment'
), approved AS (
  SELECT item_id AS id, list({'actor_id': actor_id, 'approval': {'acted_at': acted_at, 'id': id}}) AS approvals FROM approving GROUP BY item_id
), requests AS NOT MATERIALIZED (
  SELECT pull_request_id AS id, team_id, coalesce(a.login, team) AS name
  FROM review_requests q ANTI JOIN answered USING (pull_request_id, actor_id) LEFT JOIN actors a ON a.id = q.actor_id WHERE name IS NOT NULL
), asked AS (
  SELECT id, list_sort(list(name)) AS asked FROM requests GROUP BY ALL
), asked_by_team AS (
  SELECT q.id, list({'id': a.id, 'login': a.login}) AS team_members
  FROM requests q JOIN team_members m USING (team_id) JOIN actors a ON a.id = m.actor_id GROUP BY ALL
), open AS (
  SELECT *,
    list_filter(moves, lambda m: list_contains(bot_ids, m.actor_id) IS NOT TRUE)[1].moved_at AS moved_at,
    list_filter(reviewers, lambda r: list_contains(bot_ids, r.author_id) IS NOT TRUE) AS humans
  FROM pull_request_digests, bot_list() WHERE is_open
), reviewed AS (
  SELECT *, coalesce(len(humans) > 0, false) OR approvals IS NOT NULL AS is_reviewed,
    coalesce(review_decision = 'CHANGES_REQUESTED', len(list_filter(humans, lambda r: r.objection IS NOT NULL
      AND list_filter(approvals, lambda a: a.actor_id IS NOT DISTINCT FROM r.author_id AND a.approval > r.objection)[1] IS NULL)) > 0, false) AS needs_changes
  FROM open LEFT JOIN approved USING (id)
), turned AS (
  SELECT p.*, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot, asked,
    -- Nobody reviews their own work, though their team is asked to.
    [member.login FOR member IN team_members IF member.id IS DISTINCT FROM p.author_id] AS asked_by_team,
    asked IS NOT NULL AND NOT is_draft AND review_decision IS DISTINCT FROM 'APPROVED' AS is_reviewers_turn
  FROM reviewed p LEFT JOIN asked USING (id) LEFT JOIN asked_by_team USING (id) LEFT JOIN logins() a ON a.id = p.author_id
), judged AS (
  SELECT *, list_concat(if(is_reviewers_turn, asked, []),
    if(author IS NOT NULL AND (is_draft OR needs_changes OR (is_reviewed AND NOT is_reviewers_turn)), [author], [])) AS waiting_for
  FROM turned
)
SELECT p.id, repository_id, r.name, number, title, r.url || '/pull/' || number, author_id, author, author_is_bot,
  base_ref, labels, if(changed_files = 0, NULL, additions + deletions), p.created_at, p.updated_at, is_draft, review_decision, is_reviewed,
  waiting_for, if(is_draft, p.created_at, coalesce(ready_at, p.created_at)), greatest(p.created_at, moved_at), needs_changes,
  list_sort(list_distinct(if(is_draft, waiting_for, list_concat(waiting_for, asked, asked_by_team))))
FROM judged p JOIN repositories r ON r.id = p.repository_id
WHERE NOT r.is_archived AND r.gone_at IS NULL;
