CREATE OR REPLACE TABLE label_digests ( -- Bookkeeping: each time that a label was on an issue or a pull request, closed or not
  item_id VARCHAR, -- The issue or pull request
  is_pull_request BOOLEAN, -- True if it is a pull request
  repository_id VARCHAR, -- Its repository
  number BIGINT, -- Its number
  title VARCHAR, -- Title
  author_id VARCHAR, -- Who opened it
  closed_at TIMESTAMP, -- When it was closed, if it is
  turns TIMESTAMP[], -- Its closes and reopenings in turn
  label VARCHAR, -- The label
  turn BIGINT, -- Which of its addings to the item this is; 0 if no event records it
  added_at TIMESTAMP, -- When it was added, if an event says
  earliest_at TIMESTAMP, -- That time, or else the earliest that is possible
  removed_at TIMESTAMP, -- When it was removed, if an event says
  is_lost BOOLEAN -- True if the item lacks the label, and no event removed it
);

CREATE OR REPLACE VIEW label_stays ( -- Each stay of a label on an issue or a pull request, from its adding to its removal or the last close
  item_id, -- The issue or pull request
  repository_id, -- Its repository
  repository, -- That repository's name
  number, -- Its number
  title, -- Title
  url, -- Page on GitHub
  author_id, -- Who opened it
  author, -- Their login
  author_is_bot, -- True if that is a bot
  label, -- The label
  turn, -- Which of its addings to the item this is; 0 if no event records it
  added_at, -- When it was added; null if an open item has it and no event says since when
  ended_at, -- Its removal or the item's last close, whichever is first; null while an open item has it
  ended_by, -- removal or close
  stay_days, -- From its adding to that end
  is_unsure -- True if the item lacks the label and no event removed it, so the stay may have ended before the close
) AS
WITH timed AS (
  SELECT * REPLACE (closed_as_of(closed_at, turns) AS closed_at, if(removed_at <= as_of(), removed_at, NULL) AS removed_at)
  FROM label_digests WHERE earliest_at <= as_of()
), stays AS (
  SELECT *, least(removed_at, closed_at) AS ended_at FROM timed
  WHERE if(closed_at IS NULL, NOT is_lost, added_at < closed_at)
)
SELECT item_id, repository_id, r.name, number, title, r.url || if(is_pull_request, '/pull/', '/issues/') || number,
  author_id, a.login, coalesce(a.is_bot, false), label, turn, added_at, ended_at,
  CASE ended_at WHEN closed_at THEN 'close' WHEN removed_at THEN 'removal' END, hours_between(added_at, ended_at) / 24, is_lost
FROM stays s LEFT JOIN repository_names() r ON r.id = s.repository_id LEFT JOIN logins() a ON a.id = s.author_id;
