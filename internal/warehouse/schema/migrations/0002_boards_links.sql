CREATE TABLE boards ( -- Projects boards of each owner target, and those linked to a repository target
  id VARCHAR NOT NULL, -- GitHub's node id
  owner VARCHAR, -- Login of the owner
  owner_id VARCHAR, -- Node id of the owner
  number BIGINT, -- Number within the owner
  title VARCHAR, -- Title
  url VARCHAR, -- Page on GitHub
  is_public BOOLEAN, -- True if anyone may see it
  is_closed BOOLEAN, -- True if closed
  card_count BIGINT, -- GitHub's own count of its cards, archived ones included
  created_at TIMESTAMP, -- When it was created
  swept_at TIMESTAMP, -- Start of the last sync that read all its cards; null before that
  gone_at TIMESTAMP -- When a sync found it deleted or hidden; its rows stay
);

CREATE TABLE board_fields ( -- Fields of each board
  id VARCHAR NOT NULL, -- GitHub's node id
  board_id VARCHAR NOT NULL, -- The board
  name VARCHAR, -- Name, such as Status
  data_type VARCHAR, -- TEXT, NUMBER, DATE, SINGLE_SELECT, ITERATION and so on
  position BIGINT -- Place among the board's fields, from 1
);

CREATE TABLE board_options ( -- Options of select fields, such as a board's columns, and iterations
  id VARCHAR NOT NULL, -- GitHub's id, unique within the field
  board_id VARCHAR NOT NULL, -- The board
  field_id VARCHAR NOT NULL, -- The field
  name VARCHAR, -- Name of the option, or title of the iteration
  position BIGINT, -- Place in the field, from 1
  starts_on DATE, -- An iteration's first day
  duration_days BIGINT -- An iteration's length
);

CREATE TABLE cards ( -- Cards on boards as they stand now: archived, draft and redacted ones too
  id VARCHAR NOT NULL, -- GitHub's node id
  board_id VARCHAR NOT NULL, -- The board
  item_id VARCHAR, -- The issue or pull request, stored or not; null for a draft or a redacted card
  type VARCHAR, -- ISSUE, PULL_REQUEST, DRAFT_ISSUE or REDACTED
  status VARCHAR, -- Its column: the value of the Status field
  status_updated_at TIMESTAMP, -- When that value was set
  is_archived BOOLEAN, -- True if archived
  title VARCHAR, -- Title of the item or draft
  body VARCHAR, -- A draft's description (personal)
  repository_id VARCHAR, -- The item's repository, synced or not
  number BIGINT, -- The item's number
  item_name VARCHAR, -- The item's name, such as acme/app#12
  created_at TIMESTAMP, -- When it was added
  updated_at TIMESTAMP, -- GitHub's time of the card's last change
  value_count BIGINT, -- Rows that were written to card_values for it
  fingerprint VARCHAR -- What a sync compares to tell whether the stored copy is current
);

CREATE TABLE card_values ( -- Field values of each card; a list such as its labels has a row for each entry
  card_id VARCHAR NOT NULL, -- The card
  board_id VARCHAR NOT NULL, -- Its board
  field_id VARCHAR NOT NULL, -- The field
  field VARCHAR, -- Name of the field
  value VARCHAR, -- The value as text
  number DOUBLE, -- The value of a number field
  updated_at TIMESTAMP -- When it was set; null for a field that mirrors the item
);

CREATE TABLE card_changes ( -- Each change to a card that a sync has seen. GitHub keeps history for Status alone, so this cannot be collected again
  card_id VARCHAR NOT NULL, -- The card
  board_id VARCHAR NOT NULL, -- Its board
  item_id VARCHAR, -- Its issue or pull request
  change VARCHAR NOT NULL, -- added, field, archived, unarchived or removed
  field VARCHAR, -- Name of the field that changed. A new card has a row for Status only
  previous_value VARCHAR, -- Value before; a list is joined by commas
  value VARCHAR, -- Value after; null if it was cleared
  changed_at TIMESTAMP, -- GitHub's time of the change where it gives one, else noticed_at
  noticed_at TIMESTAMP -- Start of the sync that saw it
);

CREATE TABLE links ( -- Links between items as they stand now, a row for each stored end
  item_id VARCHAR NOT NULL, -- The issue or pull request
  type VARCHAR NOT NULL, -- What the target is to it: sub_issue, parent, blocked_by, blocking, closes, closed_by, connected or duplicate_of
  target_id VARCHAR NOT NULL, -- The other end, which need not be stored
  target_name VARCHAR -- Its name, such as acme/app#12
);

ALTER TABLE pull_requests ADD COLUMN link_count BIGINT; -- GitHub's own count of its links; null if they were not read
ALTER TABLE pull_requests ADD COLUMN child_count BIGINT; -- Rows that were written for it to other tables
ALTER TABLE issues ADD COLUMN link_count BIGINT; -- GitHub's own count of its links; null if they were not read
ALTER TABLE issues ADD COLUMN child_count BIGINT; -- Rows that were written for it to other tables
