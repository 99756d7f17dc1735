CREATE OR REPLACE TABLE hubtally_stamps ( -- Bookkeeping: by which `publish` knows the tables that hubtally has written since it last looked
  relation VARCHAR NOT NULL, -- The table, after its schema unless that is main
  stamp UUID NOT NULL -- A random value, which each write to the table replaces
);
