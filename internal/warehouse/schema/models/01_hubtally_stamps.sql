CREATE OR REPLACE TABLE hubtally_stamps ( -- Bookkeeping: by which `publish` and the reports know the tables that hubtally has written since an earlier moment
  relation VARCHAR NOT NULL, -- The table, after its schema unless that is main
  stamp UUID NOT NULL, -- A random value, which each write to the table replaces
  checked_under VARCHAR -- For rollouts, a digest of the stamps and the config under which a sync last found them current
);
