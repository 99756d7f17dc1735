CREATE TABLE collector ( -- Bookkeeping: one row that tells this warehouse from others that publish to the same place
  id VARCHAR NOT NULL, -- A random id
  shard VARCHAR -- Its share of the repositories, as I/N; null for all of them
);

INSERT INTO collector VALUES (uuid(), NULL);
