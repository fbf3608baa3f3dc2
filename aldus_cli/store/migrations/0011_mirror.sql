-- The folder that each device mirrors into, as a JSON string, since a path need not be UTF-8.
CREATE TABLE mirror (
    device TEXT PRIMARY KEY,
    folder TEXT NOT NULL CHECK (json_valid(folder))
) STRICT;

-- The notes that were in that folder after the last run. It holds hashes and no words.
-- A row outlasts a forgotten record until its note has been removed.
CREATE TABLE mirrored (
    device TEXT NOT NULL,
    record TEXT NOT NULL,
    place TEXT NOT NULL,
    stamp TEXT NOT NULL,
    asked INTEGER, -- the number of the action or question about its removal
    PRIMARY KEY (device, record)
) STRICT;
