CREATE TABLE features ( -- Bookkeeping: which optional fields the server and the token offered when they were last asked
  name VARCHAR NOT NULL, -- The group of fields, such as sub-issues
  is_missing BOOLEAN NOT NULL, -- True if GitHub refused a query with them
  missing_scope VARCHAR, -- The scope that the token lacked; null if the server lacked the fields
  refused_under VARCHAR, -- The token's scopes or the server's version, as the refusal gave them; null if it did not
  checked_at TIMESTAMP NOT NULL -- When GitHub was asked
);
