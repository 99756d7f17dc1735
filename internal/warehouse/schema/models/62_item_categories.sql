CREATE OR REPLACE VIEW item_categories ( -- Each issue and pull request with its kind of work, by the config's categories
  id, -- The issue or pull request
  repository_id, -- Its repository
  category, -- The name of the first rule that matches it, or else an issue that it closes; null if none does
  has_unread_files -- True for a pull request whose files are not stored, so that no path can match
) AS
WITH issue_rules AS (
  SELECT id, repository_id, settings_item_rule(lower_labels, issue_type, title) AS place
  FROM (SELECT *, list_transform(labels, lambda name: lower(name)) AS lower_labels FROM issue_digests)
), path_rules AS (
  SELECT pull_request_id AS id, min(place) AS path_place
  FROM (SELECT pull_request_id, settings_path_rule(path) AS place FROM pull_request_files) WHERE place IS NOT NULL GROUP BY ALL
), closings AS (
  -- Either end may be the only one that has been read since the link was made.
  SELECT item_id AS pull_request_id, target_id AS issue_id FROM links WHERE type = 'closes'
  UNION ALL
  SELECT target_id, item_id FROM links WHERE type = 'closed_by'
), inherited_rules AS (
  SELECT pull_request_id AS id, min(place) AS inherited_place FROM closings JOIN issue_rules i ON i.id = issue_id GROUP BY ALL
), pull_request_rules AS (
  SELECT id, repository_id, coalesce(least(settings_item_rule(lower_labels, NULL::VARCHAR, title), path_place), inherited_place) AS place
  FROM (SELECT *, list_transform(labels, lambda name: lower(name)) AS lower_labels FROM pull_request_digests)
    LEFT JOIN path_rules USING (id) LEFT JOIN inherited_rules USING (id)
)
SELECT id, repository_id, settings_category_names()[place], false FROM issue_rules
UNION ALL
SELECT id, repository_id, settings_category_names()[place], id NOT IN (SELECT pull_request_id FROM file_listings) FROM pull_request_rules;
