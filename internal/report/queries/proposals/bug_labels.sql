-- This has unused labels too, because a list switches the default rule off. The other words must
-- end the label: regression-tests and crash-reporting are areas of work.
SELECT min(label) AS name, 'issues with this label: ' || count(DISTINCT item_id) AS evidence
FROM (
  SELECT name AS label, item_id FROM item_labels WHERE item_id IN (SELECT id FROM issues)
  UNION ALL SELECT name, NULL FROM labels
)
GROUP BY lower(label)
HAVING is_bug_label(min(label))
  OR regexp_matches(lower(min(label)), '(^|\PL)(defects?|regressions?|crash(es)?|panics?|segfaults?)\PL*$')
    AND NOT regexp_matches(lower(min(label)), '(^|\PL)no[tn]?\PL')
ORDER BY count(DISTINCT item_id) DESC, lower(label)
