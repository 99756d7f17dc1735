SELECT name, kind, concat_ws(' ',
  '--since ' || since,
  CASE WHEN no_open THEN '--no-open' END,
  '--only ' || nullif(array_to_string(only_streams, ','), ''),
  '--skip ' || nullif(array_to_string(skip_streams, ','), ''),
  '--with ' || nullif(array_to_string(with_streams, ','), ''),
  CASE WHEN public_only THEN '--public' END,
  CASE WHEN skip_archived THEN '--skip-archived' END,
  '--exclude ' || nullif(array_to_string(excludes, ' --exclude '), '')) AS options
FROM targets ORDER BY lower(name)
