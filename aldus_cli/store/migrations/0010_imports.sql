-- The rows of other tools' files that have been imported, by a hash of what tells each apart.
-- It outlasts its record, so that what was deleted or forgotten does not come back with the next import.
CREATE TABLE imported (
    digest TEXT PRIMARY KEY,
    record TEXT NOT NULL,
    changeset INTEGER NOT NULL
) STRICT;
