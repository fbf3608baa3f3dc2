INSERT INTO counter VALUES ('action', 0);

-- One that had to wait has a `number` from the records' counter. One that ran by itself has only its `serial`.
CREATE TABLE action (
    id TEXT PRIMARY KEY,
    serial INTEGER NOT NULL UNIQUE,
    number INTEGER UNIQUE,
    type TEXT NOT NULL,
    risk TEXT NOT NULL CHECK (risk IN ('low', 'medium', 'high', 'critical')),
    status TEXT NOT NULL CHECK (
        status IN ('waiting', 'running', 'done', 'failed', 'rejected', 'revoked', 'stale', 'expired')
    ),
    actor TEXT NOT NULL CHECK (actor IN ('user', 'planner', 'model', 'assistant', 'import')),
    client TEXT,
    reason TEXT,
    targets TEXT NOT NULL CHECK (json_valid(targets)),
    details TEXT NOT NULL CHECK (json_valid(details)),
    -- The last changeset when it was proposed. A later one on a target makes it stale.
    seen INTEGER NOT NULL,
    key TEXT UNIQUE,
    approvals INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    decision TEXT CHECK (decision IN ('approved', 'rejected', 'revoked')),
    decided_at TEXT,
    lease TEXT,
    changeset INTEGER,
    error TEXT,
    untold INTEGER NOT NULL DEFAULT 0 CHECK (untold IN (0, 1))
) STRICT;
CREATE INDEX action_open ON action (status) WHERE status IN ('waiting', 'running');
CREATE INDEX action_untold ON action (serial) WHERE untold = 1;
CREATE INDEX action_decided ON action (decided_at) WHERE decided_at IS NOT NULL;

-- The scopes that differ from their default, and the ceiling on autonomy. The id is the name.
CREATE TABLE permission (
    id TEXT PRIMARY KEY,
    value INTEGER NOT NULL,
    deleted_at TEXT
) STRICT;
