CREATE OR REPLACE VIEW ci_runs ( -- Workflow runs, with their outcome, times and flakiness
  id, -- The run
  repository_id, -- Its repository
  repository, -- That repository's name
  workflow, -- Name of the workflow
  number, -- The run's number in that workflow
  title, -- The run's title
  url, -- The run's page on GitHub
  event, -- What started the run
  branch, -- Branch that it ran on, after "fork:" if that is a fork's
  author_id, -- Who started it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  created_at, -- When the run was created
  outcome, -- How its last attempt ended: success, failure, cancelled or skipped; otherwise null
  is_rerun, -- True if it had more than one attempt
  is_flaky, -- True if a job failed, and succeeded in a later attempt
  run_hours, -- From its creation to the end of its last job, if it succeeded at the first attempt
  job_hours, -- The time of all its jobs, in all attempts
  red_at, -- When it made the default branch red; null if it did not
  green_at, -- When it or a newer run of its workflow succeeded; failing that, a week later or the last sync
  red_hours -- The time between those two
) AS
WITH jobs AS (
  SELECT run_id, bool_or(changes_later) AS changes_later, max(tries) AS tries, bool_or(has_recovered) AS has_recovered,
    min(failed_at) AS failed_at, max(finished_at) AS finished_at, sum(seconds) AS seconds,
    CASE WHEN bool_or(is_pending) THEN NULL WHEN bool_or(last_outcome = 'failure') THEN 'failure'
      WHEN bool_or(last_outcome = 'cancelled') THEN 'cancelled' ELSE 'success' END AS outcome_of_jobs
  FROM ci_job_attempts() GROUP BY run_id
), judged AS (
  -- Only the last attempt's conclusion is stored, so an earlier one's comes from its jobs.
  SELECT *, if(changes_later, outcome_of_jobs, ci_outcome(conclusion)) AS outcome,
    (attempt > 1 AND (changes_later IS NOT TRUE OR tries > 1)) IS TRUE AS is_rerun, (attempt > 1 AND has_recovered) IS TRUE AS is_flaky
  FROM ci_named_runs() LEFT JOIN jobs ON run_id = id
), timed AS (
  SELECT *, if(tests_default_branch AND (outcome = 'failure' OR (is_rerun AND failed_at IS NOT NULL)), coalesce(failed_at, finished_at, created_at), NULL) AS red_at,
    ci_red_until(red_at, min(coalesce(finished_at, created_at)) FILTER (outcome = 'success') OVER newer, known_until) AS red_until
  FROM judged
  WINDOW newer AS (PARTITION BY repository_id, workflow, tests_default_branch ORDER BY created_at DESC, number DESC ROWS UNBOUNDED PRECEDING)
)
SELECT id, repository_id, repository, workflow, number, title, url, event, if(is_from_fork, 'fork:' || branch, branch),
  author_id, author, author_is_bot, created_at, outcome, is_rerun, is_flaky,
  if(outcome = 'success' AND NOT is_rerun, hours_between(created_at, finished_at), NULL), seconds / 3600,
  if(red_until > red_at, red_at, NULL), if(red_until > red_at, red_until, NULL), nullif(hours_between(red_at, red_until), 0)
FROM timed;
