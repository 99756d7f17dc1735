-- The open pull requests that need attention at a moment, with their reasons and priority. The limits are in days.
CREATE OR REPLACE MACRO urgent_pull_requests(moment, unreviewed_days, stale_days, aging_days, draft_stale_days) AS TABLE
WITH judged AS (
  SELECT *,
    greatest(0, (epoch_ms(moment) // 1000 - epoch_ms(created_at) // 1000) // 86400) AS age_days,
    greatest(0, (epoch_ms(moment) // 1000 - epoch_ms(updated_at) // 1000) // 86400) AS idle_days,
    NOT is_draft AND review_decision IS NOT DISTINCT FROM 'CHANGES_REQUESTED' AS changes_requested,
    NOT is_draft AND NOT is_reviewed AND age_days >= unreviewed_days AS unreviewed,
    NOT is_draft AND idle_days >= stale_days AS stale,
    NOT is_draft AND age_days >= aging_days AS aging,
    is_draft AND age_days >= draft_stale_days AS draft_stale
  FROM open_pull_requests
)
SELECT *,
  list_filter([if(changes_requested, 'changes_requested', NULL), if(unreviewed, 'unreviewed', NULL), if(stale, 'stale', NULL),
    if(aging, 'aging', NULL), if(draft_stale, 'draft_stale', NULL)], lambda reason: reason IS NOT NULL) AS reasons,
  age_days + 1.5::DOUBLE * idle_days + if(unreviewed, 12, 0) + if(stale, 10, 0) + if(changes_requested, 6, 0) AS priority
FROM judged WHERE changes_requested OR unreviewed OR stale OR aging OR draft_stale;
