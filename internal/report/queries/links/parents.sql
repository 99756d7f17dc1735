-- This follows ends.sql. An issue has one parent. Where the two ends disagree, the newer link wins.
, parents AS (
  SELECT if(type = 'parent', item_id, target_id) AS id,
    first(if(type = 'parent', target_id, item_id) ORDER BY started_at DESC, type, item_id) AS parent_id
  FROM held GROUP BY ALL
)
SELECT id, parent_id, is_wanted, is_dropped, item, title, state, url FROM ends LEFT JOIN parents USING (id) ORDER BY repository, number, item, id
