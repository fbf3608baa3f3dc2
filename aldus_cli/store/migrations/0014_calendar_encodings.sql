-- The encoding that the user named, if any.
ALTER TABLE calendar ADD COLUMN encoding TEXT;
-- The encoding that the stored copy was read in, if it is not Unicode.
ALTER TABLE source ADD COLUMN read_as TEXT;
