-- What the reader learned when the user refiled a record or answered a question about it.
CREATE TABLE correction (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    text TEXT NOT NULL,
    read_as TEXT NOT NULL CHECK (read_as IN ('commitment', 'thought', 'decision', 'memory')),
    meant TEXT NOT NULL CHECK (meant IN ('commitment', 'thought', 'decision', 'memory')),
    created_at TEXT NOT NULL,
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX correction_record ON correction (record) WHERE deleted_at IS NULL;
