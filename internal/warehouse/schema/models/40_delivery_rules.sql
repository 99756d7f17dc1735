-- The deployments made by as_of().
CREATE OR REPLACE MACRO rollouts_so_far() AS TABLE FROM rollouts WHERE deployed_at <= as_of();

CREATE OR REPLACE MACRO merged_so_far() AS TABLE
FROM pull_request_digests WHERE counted_merge(merged_at, closed_at, closer_type, labels) <= as_of();

-- The merged hotfixes. Each half reads ids only of the few that pass its filter, which one condition with OR would not.
CREATE OR REPLACE MACRO hotfixes() AS TABLE
SELECT id, repository_id, number FROM merged_so_far() WHERE starts_with(head_ref, 'hotfix/')
UNION ALL
SELECT id, repository_id, number FROM merged_so_far()
WHERE id IN (SELECT item_id FROM item_labels WHERE lower(name) IN (FROM settings_hotfix_labels)) AND starts_with(head_ref, 'hotfix/') IS NOT TRUE;

-- The merged reverts. A body keeps the name that its repository had then,
-- so the branch that GitHub's button makes also shows that the victim is in the same repository.
CREATE OR REPLACE MACRO reverts() AS TABLE
SELECT p.id, repository_id, number, reverted_number AS victim_number
FROM merged_so_far() p LEFT JOIN repository_names() r ON r.id = p.repository_id
WHERE reverted_number IS NOT NULL AND (reverted_repository = lower(r.name) OR starts_with(head_ref, 'revert-' || reverted_number || '-'));

CREATE OR REPLACE MACRO incidents() AS TABLE
SELECT repository_id, number, created_at, closed_as_of(closed_at, turns) AS closed_at
FROM issue_digests, (SELECT all_texts(name) AS incident_labels FROM settings_incident_labels)
WHERE created_at <= as_of() AND list_has_any(list_transform(labels, lambda name: lower(name)), incident_labels);

-- Who wrote what each deployment shipped. The empty text stands for a deleted account.
CREATE OR REPLACE MACRO shipped_authors() AS TABLE
SELECT rollout_id AS id, list_sort(list(DISTINCT coalesce(author_id, ''))) AS author_ids
FROM shipments s JOIN pull_request_digests p ON p.id = s.pull_request_id GROUP BY rollout_id;

-- Each shipped pull request's deployment.
CREATE OR REPLACE MACRO shipped_by() AS TABLE
SELECT pull_request_id AS id, position, deployed_at FROM shipments s JOIN rollouts_so_far() d ON d.id = s.rollout_id;

-- For each deployment, why it counts as failed and what it repairs. With a WITH clause, DuckDB would work this out even where it is not read.
CREATE OR REPLACE MACRO rollout_troubles() AS TABLE
SELECT repository_id, position, array_to_string(list_sort(list(sign) FILTER (sign IS NOT NULL)), ', ') AS evidence,
  min(recovered_at) AS recovered_at, min(repair) AS repair -- a hotfix comes before a revert
FROM (
  SELECT repository_id, position - 1 AS position, 'rolled back' || coalesce(' to ' || left(commit_oid, 7), '') AS sign,
    deployed_at AS recovered_at, NULL::VARCHAR AS repair
  FROM rollouts_so_far() WHERE is_rollback
  UNION ALL
  -- A hotfix gives two rows: the deployment before has failed, and its own repairs that.
  SELECT repository_id, unnest([position - 1, position]), unnest(['hotfix #' || number, NULL]), unnest([deployed_at, NULL]), unnest([NULL, 'hotfix'])
  FROM hotfixes() JOIN shipped_by() USING (id)
  UNION ALL
  SELECT repository_id, position, NULL, NULL, 'revert' FROM reverts() JOIN shipped_by() USING (id)
  UNION ALL
  SELECT victim.repository_id, d.position, '#' || victim.number || ' reverted by #' || revert.number, revert.deployed_at, NULL
  FROM (FROM reverts() JOIN shipped_by() USING (id)) revert
  JOIN pull_request_digests victim ON victim.repository_id = revert.repository_id AND victim.number = revert.victim_number
  JOIN shipped_by() d ON d.id = victim.id AND d.position < revert.position
  UNION ALL
  -- Of deployments in the same second, only the last was ever the latest.
  SELECT d.repository_id, d.position, 'incident #' || i.number, i.closed_at, NULL
  FROM incidents() i ASOF JOIN (SELECT repository_id, deployed_at, max(position) AS position FROM rollouts_so_far() GROUP BY ALL) d
    ON d.repository_id = i.repository_id AND i.created_at >= d.deployed_at
) GROUP BY repository_id, position;
