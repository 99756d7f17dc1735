-- What an import brings waits in these tables until it is merged.
CREATE TEMP TABLE new_repositories AS FROM scout.repositories LIMIT 0;
CREATE TEMP TABLE new_snapshots AS FROM scout.repo_snapshots LIMIT 0;
CREATE TEMP TABLE new_readmes AS FROM scout.readmes LIMIT 0;
CREATE TEMP TABLE new_sightings AS FROM scout.sightings LIMIT 0;
