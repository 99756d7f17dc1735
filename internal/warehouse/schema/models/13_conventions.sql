-- When a pull request was merged: by GitHub's record, or else when it closed, if the config's conventions take that for a merge.
CREATE OR REPLACE MACRO counted_merge(merged_at, closed_at, closer_type, labels) AS
CASE
  WHEN merged_at IS NULL AND settings_merged_by_commit() AND closer_type = 'Commit' THEN closed_at
  WHEN merged_at IS NULL AND len(settings_merged_labels()) > 0
    AND list_has_any(list_transform(labels, lambda name: lower(name)), settings_merged_labels()) THEN closed_at
  ELSE merged_at
END;

-- The conversation comments, and the reviews with no verdict, that approve by the config's patterns.
-- With no pattern, DuckDB sees that this is empty and reads no text.
CREATE OR REPLACE MACRO approving_comments() AS TABLE
SELECT id, item_id, repository_id, act, actor_id, acted_at, counted_merge(merged_at, closed_at, closer_type, labels) AS merged_at
FROM act_digests
WHERE NOT is_own AND (actor_id IS NULL OR actor_id NOT IN (SELECT id FROM bots)) AND id IN (
  SELECT id FROM comments WHERE settings_approves(body)
  UNION ALL
  SELECT id FROM reviews WHERE state = 'COMMENTED' AND settings_approves(body));
