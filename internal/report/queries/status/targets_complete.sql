SELECT name, kind, since, no_open, only_streams, skip_streams, public_only, skip_archived, excludes, with_streams
FROM targets ORDER BY lower(name)
