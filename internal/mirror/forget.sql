-- Gathers the ids of what a name stands for. The table doomed_name holds that name in lower case.

CREATE OR REPLACE TEMP TABLE doomed_targets AS
SELECT id, lower(name) AS name FROM targets, doomed_name WHERE lower(name) = doomed OR starts_with(lower(name), doomed || '/');

CREATE OR REPLACE TEMP TABLE doomed_repositories AS
SELECT id FROM repositories, doomed_name WHERE doomed IN (lower(name), lower(owner)) OR owner_id IN (SELECT id FROM doomed_targets);

-- Where a deleted repository and a live one share the name, the deleted one goes first.
DELETE FROM doomed_repositories
WHERE EXISTS (FROM repositories, doomed_name WHERE lower(name) = doomed AND gone_at IS NOT NULL)
  AND id IN (SELECT id FROM repositories WHERE gone_at IS NULL);

DELETE FROM doomed_targets
WHERE name IN (FROM doomed_name) AND id IN (SELECT id FROM repositories) AND NOT id IN (FROM doomed_repositories);
