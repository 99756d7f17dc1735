CREATE OR REPLACE MACRO whole_days(earlier, later) AS greatest(0, (epoch_ms(later) // 1000 - epoch_ms(earlier) // 1000) // 86400);

-- The open pull requests that need attention at a moment, with their reasons and priority. The limits are in days.
-- keeps_all adds those that have no reason.
CREATE OR REPLACE MACRO urgent_pull_requests(
  moment, unreviewed_days, stale_days, aging_days, draft_stale_days, abandoned_days := 90, keeps_all := false
) AS TABLE
WITH judged AS (
  SELECT *,
    whole_days(created_at, moment) AS age_days,
    whole_days(waiting_since, moment) AS waiting_days,
    whole_days(idle_since, moment) AS idle_days,
    NOT is_draft AND needs_changes AS changes_requested,
    NOT is_draft AND NOT is_reviewed AND waiting_days >= unreviewed_days AS unreviewed,
    NOT is_draft AND idle_days >= stale_days AS stale,
    NOT is_draft AND waiting_days >= aging_days AS aging,
    is_draft AND waiting_days >= draft_stale_days AS draft_stale,
    idle_days >= abandoned_days AS abandoned
  FROM open_pull_requests
)
SELECT *,
  list_filter([if(changes_requested, 'changes_requested', NULL), if(unreviewed, 'unreviewed', NULL), if(stale, 'stale', NULL),
    if(aging, 'aging', NULL), if(draft_stale, 'draft_stale', NULL), if(abandoned, 'abandoned', NULL)], lambda reason: reason IS NOT NULL) AS reasons,
  waiting_days + 1.5::DOUBLE * idle_days + if(unreviewed, 12, 0) + if(stale, 10, 0) + if(changes_requested, 6, 0) AS priority
FROM judged WHERE keeps_all OR changes_requested OR unreviewed OR stale OR aging OR draft_stale OR abandoned;
