ALTER TABLE memory ADD pinned INTEGER NOT NULL DEFAULT 0 CHECK (pinned IN (0, 1));
ALTER TABLE memory ADD conflicts_with TEXT REFERENCES record;
-- Why it is no longer active.
ALTER TABLE memory ADD retired TEXT;

-- A command run inside this folder, on this device, is about this project.
CREATE TABLE folder (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES project,
    device TEXT NOT NULL,
    path TEXT NOT NULL CHECK (path <> ''),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX folder_path ON folder (device, path) WHERE deleted_at IS NULL;

-- Each time that a memory changed what Aldus did, once a day for each purpose and record.
CREATE TABLE use (
    memory TEXT NOT NULL REFERENCES record,
    day TEXT NOT NULL,
    purpose TEXT NOT NULL CHECK (purpose IN ('plan', 'capture', 'context')),
    record TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (memory, day, purpose, record)
) STRICT;
