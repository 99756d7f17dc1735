CREATE OR REPLACE VIEW status_spans ( -- Each stay of a card in a board's column
  item_id, -- The issue or pull request; null for a draft or a redacted card
  board_id, -- The board
  card_id, -- The item's latest card on that board; null if no sync saw one
  status, -- The column, by today's name
  category, -- new, in_progress, done or undefined
  started_at, -- When the card entered it
  ended_at, -- When it left; null while it lasts
  evidence -- event if an event started it, or observed if a sync found the card there
) AS
-- A subject is an item, or a card that has none. A mark puts it in a column or, with a null status, in none.
WITH seen_cards AS (
  SELECT card_id, board_id, max(item_id) AS item_id, coalesce(max(item_id), card_id) AS subject, min(added_at) AS added_at, bool_or(is_present) AS is_present
  FROM (SELECT id AS card_id, board_id, item_id, created_at AS added_at, true AS is_present FROM cards
    UNION ALL SELECT card_id, board_id, item_id, changed_at, false FROM card_changes WHERE change IN ('added', 'removed'))
  GROUP BY card_id, board_id
), latest_cards AS (
  SELECT subject, board_id, max(item_id) AS item_id, arg_max(card_id, (is_present, added_at)) AS card_id FROM seen_cards GROUP BY subject, board_id
), renamed AS MATERIALIZED (
  FROM board_renames()
), history AS MATERIALIZED (
  SELECT item_id AS subject, board_id, created_at AS marked_at, turn::BIGINT AS turn, present_name(status, created_at, renames) AS status, 'event' AS evidence
  FROM status_events() LEFT JOIN renamed USING (board_id)
  UNION ALL
  SELECT subject, k.board_id, changed_at, 1000000 + coalesce(epoch_ms(noticed_at), 0),
    if(change = 'removed', NULL, present_name(value, noticed_at, renames)), 'observed'
  FROM card_changes c JOIN seen_cards k USING (card_id) LEFT JOIN renamed r ON r.board_id = k.board_id
  WHERE changed_at IS NOT NULL AND (change = 'field' AND field = 'Status' OR change = 'removed')
    -- A removal that was noticed after the item came back must not end the new card's stay.
    AND NOT (change = 'removed' AND EXISTS (FROM seen_cards n WHERE n.subject = k.subject AND n.board_id = k.board_id
      AND n.card_id <> k.card_id AND n.added_at >= k.added_at AND n.added_at < c.changed_at))
), last_marks AS (
  SELECT subject, board_id, max(marked_at) AS last_at, max(marked_at) FILTER (evidence = 'event') AS last_event_at FROM history GROUP BY ALL
), sweeps AS (
  SELECT id AS board_id, swept_at, coalesce(first_at, swept_at) AS first_at
  FROM boards LEFT JOIN (SELECT board_id AS id, min(noticed_at) AS first_at FROM card_changes GROUP BY ALL) USING (id)
), marks AS (
  FROM history
  UNION ALL -- The card as it stands has the last word, unless an event is newer than the sweep that read it.
  SELECT k.subject, c.board_id, greatest(coalesce(status_updated_at, c.updated_at, c.created_at), last_at), 1e18::BIGINT,
    -- A card that no sync has read since a rename still has the old name.
    coalesce(o.status, present_name(c.status, status_updated_at, renames)), 'observed'
  FROM cards c JOIN seen_cards k ON k.card_id = c.id LEFT JOIN last_marks l ON l.subject = k.subject AND l.board_id = c.board_id
    LEFT JOIN sweeps w ON w.board_id = c.board_id LEFT JOIN renamed r ON r.board_id = c.board_id
    LEFT JOIN status_columns() o ON o.board_id = c.board_id AND o.status = c.status
  WHERE (last_event_at > greatest(swept_at, status_updated_at) AND swept_at IS NOT NULL) IS NOT TRUE
  UNION ALL -- A card that no sync ever saw was gone by the first sweep after its last event.
  SELECT subject, board_id, least(swept_at, r.started_at), 1e18::BIGINT, NULL, 'observed'
  FROM (SELECT *, greatest(first_at, last_at) AS due_at FROM last_marks JOIN sweeps USING (board_id)
      ANTI JOIN (FROM seen_cards WHERE is_present) USING (subject, board_id) WHERE last_at <= swept_at) v
    ASOF LEFT JOIN (SELECT started_at FROM runs WHERE cause IS NULL OR points > 0 UNION ALL SELECT first_at FROM sweeps) r ON v.due_at <= r.started_at
), unechoed AS (
  -- GitHub can date a value a moment before the event that set it.
  FROM marks WHERE marked_at IS NOT NULL WINDOW stay AS (PARTITION BY subject, board_id ORDER BY marked_at, turn)
  QUALIFY (evidence = 'observed' AND lead(evidence) OVER stay = 'event' AND lead(status) OVER stay = status
    AND lead(marked_at) OVER stay <= marked_at + INTERVAL 1 MINUTE) IS NOT TRUE
), moves AS (
  FROM unechoed QUALIFY evidence = 'event' OR status IS DISTINCT FROM lag(status) OVER (PARTITION BY subject, board_id ORDER BY marked_at, turn)
), spans AS MATERIALIZED (
  SELECT *, lead(marked_at) OVER (PARTITION BY subject, board_id ORDER BY marked_at, turn) AS left_at FROM moves
  QUALIFY status IS NOT NULL AND (evidence = 'event' OR left_at IS DISTINCT FROM marked_at)
)
SELECT if(k.subject IS NULL, s.subject, k.item_id), s.board_id, k.card_id, s.status, category, marked_at,
  if(least(left_at, gone_at) <= as_of(), least(left_at, gone_at), NULL), evidence
FROM spans s JOIN status_categories('spans') USING (board_id, status)
  LEFT JOIN latest_cards k ON k.subject = s.subject AND k.board_id = s.board_id LEFT JOIN boards b ON b.id = s.board_id
WHERE marked_at <= least(as_of(), gone_at);
