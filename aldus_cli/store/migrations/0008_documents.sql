-- What `learn` keeps of a file. None of it is the file's words: a digest is a hash that only recognises them again.

CREATE TABLE origin (
    id TEXT PRIMARY KEY,
    -- The file's whole path, or the name that the user gave.
    address TEXT NOT NULL CHECK (address <> ''),
    name TEXT NOT NULL CHECK (name <> ''),
    kind TEXT NOT NULL CHECK (kind IN ('document', 'chat')),
    project TEXT REFERENCES project,
    private INTEGER NOT NULL CHECK (private IN (0, 1)),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX origin_address ON origin (address) WHERE deleted_at IS NULL;

-- One learn. `sentences` maps digests to how each was read, or to null for one that has left the file.
CREATE TABLE pass (
    id TEXT PRIMARY KEY,
    origin TEXT NOT NULL REFERENCES origin,
    made_at TEXT NOT NULL,
    -- Of the whole file, by which a copy of it is known.
    digest TEXT NOT NULL,
    sentences TEXT NOT NULL CHECK (json_valid(sentences)),
    -- What its withheld memories hang from.
    input TEXT REFERENCES input,
    deleted_at TEXT
) STRICT;
CREATE INDEX pass_origin ON pass (origin);

-- A statement in a file and the record that stands for it. For a commitment that is the question which offered it.
CREATE TABLE finding (
    id TEXT PRIMARY KEY,
    origin TEXT NOT NULL REFERENCES origin,
    record TEXT NOT NULL REFERENCES record,
    input TEXT REFERENCES input,
    quote TEXT NOT NULL,
    sentences TEXT NOT NULL CHECK (json_valid(sentences)),
    -- A digest of the record as learning left it, or null if the record is not the file's to revise.
    stamp TEXT,
    has_left INTEGER NOT NULL DEFAULT 0 CHECK (has_left IN (0, 1)),
    deleted_at TEXT
) STRICT;
CREATE INDEX finding_origin ON finding (origin);
CREATE INDEX finding_record ON finding (record);
CREATE INDEX finding_input ON finding (input);
CREATE INDEX finding_quote ON finding (quote);

-- Digests of forgotten quotes and their sentences. It is outside the change log, so that no undo lets them back in.
CREATE TABLE erased (digest TEXT NOT NULL PRIMARY KEY) STRICT;
