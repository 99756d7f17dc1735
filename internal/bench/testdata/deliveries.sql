-- One repository with 1,000,000 commits in a year. Every fifth merges a pull request of four, and every tenth is deployed.
-- Of 100 deployments, one is a rollback. Of 100 pull requests, one is a hotfix and one a revert.
CREATE TEMP MACRO time_of(n) AS TIMESTAMP '2025-06-02' + to_seconds(n * 31);
CREATE TEMP MACRO oid_of(n) AS sha1(n::VARCHAR);

INSERT INTO repositories (id, name, url) VALUES ('R', 'acme/app', 'https://github.com/acme/app');
INSERT INTO actors (id, login, kind) SELECT 'U' || n, 'user-' || n, 'User' FROM range(200) t(n);
INSERT INTO coverage (repository_id, stream, covered_to) SELECT 'R', unnest(['pulls', 'issues', 'commits', 'releases', 'deployments']), '2026-06-01';
INSERT INTO commits (repository_id, oid, parent_oids, committed_at)
  SELECT 'R', oid_of(n), CASE WHEN n = 0 THEN [] WHEN n % 5 = 0 THEN [oid_of(n - 5), oid_of(n - 1)] ELSE [oid_of(n - 1)] END, time_of(n) FROM range(1000000) t(n);
INSERT INTO pull_requests (id, repository_id, number, title, body, state, base_ref, head_ref, merge_commit_oid, author_id, created_at, merged_at, closed_at)
  SELECT 'P' || n, 'R', n, 'Change ' || n, if(n % 100 = 33, 'Reverts acme/app#' || n - 6, 'What it does'), 'MERGED', 'main',
    if(n % 100 = 66, 'hotfix/', 'work/') || n, oid_of(5 * n), 'U' || n % 200, time_of(5 * n - 2), time_of(5 * n), time_of(5 * n)
  FROM range(1, 200000) t(n);
INSERT INTO pull_request_commits (pull_request_id, oid, authored_at)
  SELECT 'P' || n // 5 + 1, oid_of(n), time_of(n) FROM range(999995) t(n) WHERE n % 5 > 0;
INSERT INTO issues (id, repository_id, number, state, created_at, closed_at)
  SELECT 'I' || n, 'R', 200000 + n, 'CLOSED', time_of(1000 * n), time_of(1000 * n + 99) FROM range(1000) t(n);
INSERT INTO item_labels SELECT id, 'incident' FROM issues;
INSERT INTO deployments (id, repository_id, environment, commit_oid, author_id, created_at)
  SELECT 'D' || n, 'R', 'production', oid_of(10 * if(n % 100 = 50, n - 2, n)), 'U' || n % 200, time_of(10 * n + 1) FROM range(100000) t(n);
INSERT INTO deployment_statuses (id, deployment_id, state, created_at)
  SELECT id || step, id, ['IN_PROGRESS', 'SUCCESS', 'INACTIVE'][step], created_at + to_minutes(step * step) FROM deployments, range(1, 4) t(step);
