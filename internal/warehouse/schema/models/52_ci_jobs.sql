CREATE OR REPLACE VIEW ci_jobs ( -- Each job of each workflow run, over all attempts. It has the columns of ci_runs, with the job's own figures
  run_id, -- The run
  job_name, -- The job's name
  job, -- Its workflow and its name, as in "CI / test"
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
  outcome, -- How the job last ended: success, failure, cancelled or skipped; otherwise null
  is_rerun, -- True if it ran again in a later attempt
  is_flaky, -- True if it failed, and succeeded in a later attempt
  run_hours, -- From its start to its end, if it succeeded and ran only once
  job_hours, -- Its time in all attempts
  red_at, -- When it made the default branch red; null if it did not
  green_at, -- When it succeeded in this run or a newer one; failing that, a week later or the last sync
  red_hours -- The time between those two
) AS
WITH judged AS (
  -- Jobs of one attempt can share a name, and then one failure among them decides.
  SELECT *, CASE WHEN is_pending THEN NULL WHEN attempt = 1 AND failed_at IS NOT NULL THEN 'failure' ELSE last_outcome END AS outcome
  FROM ci_named_runs() JOIN ci_job_attempts() ON run_id = id
), timed AS (
  -- A job that may fail without failing its run makes nothing red.
  SELECT *, if(tests_default_branch AND (attempt > 1 OR ci_outcome(conclusion) = 'failure'), failed_at, NULL) AS red_at,
    ci_red_until(red_at, min(finished_at) FILTER (outcome = 'success') OVER newer, known_until) AS red_until
  FROM judged
  WINDOW newer AS (PARTITION BY repository_id, workflow, name, tests_default_branch ORDER BY created_at DESC, number DESC ROWS UNBOUNDED PRECEDING)
)
SELECT run_id, name, concat_ws(' / ', workflow, name), repository_id, repository, workflow, number, title, url, event, if(is_from_fork, 'fork:' || branch, branch),
  author_id, author, author_is_bot, created_at, outcome, (attempt > 1 AND tries > 1) IS TRUE, (attempt > 1 AND has_recovered) IS TRUE,
  if(outcome = 'success' AND tries = 1, seconds / 3600, NULL), seconds / 3600,
  if(red_until > red_at, red_at, NULL), if(red_until > red_at, red_until, NULL), nullif(hours_between(red_at, red_until), 0)
FROM timed;
