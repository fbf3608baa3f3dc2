-- Which models are used, and the limits on them. It is here and not in the config so that a change to it and the
-- filing of an answer cannot cross. It is outside the change log, so that no undo turns sending on.
CREATE TABLE policy (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL CHECK (json_valid(value))
) STRICT;

-- Each call to a model, and each refusal to make one. It holds none of the user's words.
CREATE TABLE call (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    day TEXT NOT NULL,
    purpose TEXT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    level INTEGER NOT NULL CHECK (level BETWEEN 0 AND 4),
    outcome TEXT NOT NULL,
    -- What counts against the day's allowance: the reservation, until the call is settled.
    charged INTEGER NOT NULL CHECK (charged >= 0),
    input_tokens INTEGER,
    output_tokens INTEGER
) STRICT;
CREATE INDEX call_day ON call (day);

-- A model's second reading of an input. Only the worker that holds `generation` may finish it.
CREATE TABLE enrichment (
    input TEXT PRIMARY KEY REFERENCES input,
    status TEXT NOT NULL CHECK (status IN ('waiting', 'running', 'done', 'skipped', 'failed')),
    generation TEXT,
    -- When it may next be taken: the end of a lease, or the time of a retry.
    not_before TEXT NOT NULL DEFAULT '',
    attempts INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    provider TEXT,
    model TEXT,
    -- The numbers of the changeset that it made, and of the capture's.
    changeset INTEGER,
    follows INTEGER
) STRICT;
CREATE INDEX enrichment_open ON enrichment (not_before) WHERE status IN ('waiting', 'running');
CREATE INDEX enrichment_follows ON enrichment (follows) WHERE changeset IS NOT NULL;

-- A memory that a model proposed and that did not pass the checks.
CREATE TABLE withheld (
    id INTEGER PRIMARY KEY,
    input TEXT NOT NULL REFERENCES input,
    at TEXT NOT NULL,
    text TEXT NOT NULL,
    quote TEXT NOT NULL,
    why TEXT NOT NULL
) STRICT;

-- The people and organisations that records name, for masking. A projection.
CREATE TABLE name (
    record TEXT NOT NULL,
    type TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (record, type, value)
) STRICT;
