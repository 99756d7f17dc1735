CREATE OR REPLACE TABLE hubtally_columns ( -- Bookkeeping: the columns that hubtally has made, by which it tells them from a user's
  relation VARCHAR NOT NULL, -- The table, after its schema unless that is main
  name VARCHAR NOT NULL -- The column
);
