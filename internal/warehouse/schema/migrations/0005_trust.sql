ALTER TABLE gaps ADD COLUMN missing_from VARCHAR[]; -- The tables that lack rows because of it; empty or null if any of the stream's may
