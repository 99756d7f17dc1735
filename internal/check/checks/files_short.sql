-- title: Pull requests hold fewer files than GitHub counts
-- severity: error
-- kind: collection
-- remedy: run `hubtally verify --repair`
-- Only a listing of the present diff is judged: its fingerprint ends with the pull request's counts.
SELECT item.subject, item.repository_id, concat(coalesce(stored.total, 0), ' of ', pull.changed_files, ' files are stored') AS detail
FROM checked_items item
JOIN pull_requests pull ON pull.id = item.id
JOIN file_listings listing ON listing.pull_request_id = item.id
LEFT JOIN (SELECT pull_request_id, count(*) AS total FROM pull_request_files GROUP BY pull_request_id) stored ON stored.pull_request_id = item.id
WHERE coalesce(stored.total, 0) < pull.changed_files
  AND ends_with(listing.fingerprint, concat_ws(' ', '', pull.changed_files, pull.additions, pull.deletions))
  AND item.id NOT IN (SELECT subject_id FROM gaps WHERE stream = 'files')
