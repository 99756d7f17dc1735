-- Each repository's default branch. Where commits are not read, it is the one that most pull requests merged into.
CREATE OR REPLACE MACRO default_branches() AS TABLE
SELECT repository_id, arg_max(name, (merges, name)) AS name FROM (
  SELECT repository_id, default_branch AS name, 'infinity'::DOUBLE AS merges FROM sync_marks WHERE default_branch IS NOT NULL
  UNION ALL
  SELECT repository_id, base_ref, count(*) FROM pull_requests WHERE merged_at IS NOT NULL GROUP BY ALL
) GROUP BY repository_id;
