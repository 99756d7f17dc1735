-- The label must say that the work is in: "not merged" and "ready to be merged" do not.
, uses AS (
  SELECT min(l.name) AS name, count(DISTINCT p.id) FILTER (state = 'CLOSED') AS unmerged, count(DISTINCT p.id) FILTER (state = 'OPEN') AS still_open
  FROM item_labels l JOIN pull_requests p ON p.id = l.item_id
  WHERE regexp_matches(lower(l.name), '(^|\PL)(merged|landed)(\PL|$)')
    AND NOT regexp_matches(lower(l.name), '(^|\PL)(no[tn]?|un|never|be|if|when|once|until|after|partly|partially)(\PL|$)')
  GROUP BY lower(l.name)
)
SELECT name, 'on ' || unmerged || ' pull requests that GitHub shows as closed without a merge, and on ' || still_open || ' open ones' AS evidence
FROM uses WHERE unmerged >= 3 AND unmerged > still_open ORDER BY unmerged DESC, name
