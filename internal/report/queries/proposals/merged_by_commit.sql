-- This gives the evidence, or the empty text. A commit closes the odd superseded pull request anywhere, so a few are not enough.
, closes AS (
  SELECT count(*) AS closed, count(*) FILTER (merged_at IS NULL) AS unmerged, count(*) FILTER (closer_type = 'Commit') AS by_commit
  FROM pull_request_digests WHERE closed_at IS NOT NULL GROUP BY repository_id
)
SELECT if(bool_or(by_commit >= 5 AND by_commit * 10 >= closed),
  'a commit closed ' || sum(by_commit) || ' of the ' || sum(unmerged) || ' pull requests that GitHub shows as closed without a merge', '')
FROM closes
