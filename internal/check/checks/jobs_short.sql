-- title: Workflow runs hold fewer jobs than GitHub gave
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`, while GitHub still has the runs
-- A sync stores each run with its jobs and their count, or else with no count and a gap.
SELECT concat(repository.name, ' ', run.workflow, ' run ', run.number) AS subject, run.repository_id,
  concat(coalesce(stored.total, 0), ' of ', run.job_count, ' jobs are stored') AS detail
FROM workflow_runs run
JOIN checked_repositories repository ON repository.id = run.repository_id
LEFT JOIN (SELECT run_id, count(*) AS total FROM workflow_jobs GROUP BY run_id) stored ON stored.run_id = run.id
WHERE coalesce(stored.total, 0) < run.job_count
