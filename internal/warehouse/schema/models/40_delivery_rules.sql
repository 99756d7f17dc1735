-- The deployments made by as_of(), each with the time of the next.
CREATE OR REPLACE MACRO rollouts_so_far() AS TABLE
SELECT *, lead(deployed_at) OVER (PARTITION BY repository_id ORDER BY position) AS replaced_at FROM rollouts WHERE deployed_at <= as_of();

-- The merged hotfixes and reverts. A revert's body keeps the name that its repository had then,
-- so the branch that GitHub's button makes also shows that the victim is in the same repository.
CREATE OR REPLACE MACRO repairs() AS TABLE
WITH marked AS (
  SELECT p.id, repository_id, number,
    coalesce(starts_with(head_ref, 'hotfix/'), false) OR p.id IN (SELECT item_id FROM item_labels WHERE lower(name) IN (FROM settings_hotfix_labels)) AS is_hotfix,
    CASE WHEN reverted_number IS NULL THEN NULL
      WHEN reverted_repository = lower(r.name) OR starts_with(head_ref, 'revert-' || reverted_number || '-') THEN reverted_number END AS victim_number
  FROM pull_request_digests p LEFT JOIN repository_names() r ON r.id = p.repository_id
  WHERE counted_merge(merged_at, closed_at, closer_type, labels) <= as_of()
)
FROM marked WHERE is_hotfix OR victim_number IS NOT NULL;

CREATE OR REPLACE MACRO incidents() AS TABLE
SELECT repository_id, number, created_at, closed_as_of(closed_at, turns) AS closed_at
FROM issue_digests WHERE created_at <= as_of() AND id IN (SELECT item_id FROM item_labels WHERE lower(name) IN (FROM settings_incident_labels));

-- Who wrote what each deployment shipped. The empty text stands for a deleted account.
CREATE OR REPLACE MACRO shipped_authors() AS TABLE
SELECT rollout_id AS id, list_sort(list(DISTINCT coalesce(author_id, ''))) AS author_ids
FROM shipments s JOIN pull_request_digests p ON p.id = s.pull_request_id GROUP BY rollout_id;
