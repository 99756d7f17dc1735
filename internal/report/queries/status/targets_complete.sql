SELECT name, kind, since, no_open, only_streams, skip_streams, public_only, skip_archived, excludes
FROM targets ORDER BY lower(name)
