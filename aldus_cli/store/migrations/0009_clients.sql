-- The program through which an assistant acted.
ALTER TABLE changeset ADD client TEXT;

-- A bearer token of the HTTP server. Only its SHA-256 is kept.
CREATE TABLE token (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role TEXT NOT NULL CHECK (role IN ('owner', 'assistant')),
    created_at TEXT NOT NULL
) STRICT;

-- The input that a caller's idempotency key has made. The key is hashed with who gave it.
CREATE TABLE retry_key (
    hash TEXT PRIMARY KEY,
    input TEXT NOT NULL REFERENCES input
) STRICT;
