-- The outcome that a conclusion counts as: success, failure, cancelled or skipped. It is null for any other, and while something runs.
CREATE OR REPLACE MACRO ci_outcome(conclusion) AS CASE
  WHEN conclusion IN ('FAILURE', 'TIMED_OUT', 'STARTUP_FAILURE') THEN 'failure'
  WHEN conclusion IN ('SUCCESS', 'CANCELLED', 'SKIPPED') THEN lower(conclusion) END;

-- A row for each job of each run, over the attempts that had begun by as_of().
CREATE OR REPLACE MACRO ci_job_attempts() AS TABLE
SELECT run_id, name,
  count(*) FILTER (has_begun AND ended_as IS DISTINCT FROM 'skipped') AS tries,
  bool_or(started_at > as_of() OR completed_at > as_of()) IS TRUE AS changes_later,
  bool_and(NOT has_begun) OR bool_or(has_begun AND ended_at IS NULL) AS is_pending,
  arg_max_null(ended_as, (started_at, id)) FILTER (has_begun) AS last_outcome,
  min(ended_at) FILTER (ended_as = 'failure') AS failed_at,
  (max(started_at) FILTER (ended_as = 'success') >= min(ended_at) FILTER (ended_as = 'failure')) IS TRUE AS has_recovered,
  max(ended_at) AS finished_at,
  sum(greatest(epoch(ended_at - started_at), 0)) FILTER (ended_at IS NOT NULL) AS seconds
FROM (
  SELECT *, started_at IS NULL OR started_at <= as_of() AS has_begun,
    if(completed_at <= as_of(), completed_at, NULL) AS ended_at, if(completed_at <= as_of(), ci_outcome(conclusion), NULL) AS ended_as
  FROM workflow_jobs
) GROUP BY run_id, name;

-- The runs created by as_of(), with their names. Those that can make the default branch red are marked: GitHub also
-- gives that branch's name to a fork's, and to runs that a comment or a bot's update started.
CREATE OR REPLACE MACRO ci_named_runs() AS TABLE
SELECT x.*, r.name AS repository, a.login AS author, coalesce(a.is_bot, false) AS author_is_bot,
  (x.branch = d.name AND x.is_from_fork IS NOT TRUE AND x.event IN ('push', 'schedule')) IS TRUE AS tests_default_branch,
  least(c.covered_to, as_of()) AS known_until
FROM workflow_runs x LEFT JOIN repository_names() r ON r.id = x.repository_id LEFT JOIN logins() a ON a.id = x.author_id
  LEFT JOIN default_branches() d ON d.repository_id = x.repository_id LEFT JOIN coverage c ON c.repository_id = x.repository_id AND c.stream = 'ci'
WHERE x.created_at <= as_of();

-- When a failure stopped making the branch red. One that no success follows counts for a week, as its workflow may be gone.
CREATE OR REPLACE MACRO ci_red_until(failed_at, next_success_at, known_until) AS
greatest(failed_at, coalesce(next_success_at, least(failed_at + INTERVAL 7 DAY, known_until)));
