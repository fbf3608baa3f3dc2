ALTER TABLE commitment ADD snoozed_until TEXT CHECK (snoozed_until IS NULL OR date(snoozed_until) IS NOT NULL);
ALTER TABLE commitment ADD waiting_on TEXT CHECK (waiting_on <> '');
ALTER TABLE commitment ADD follow_up TEXT CHECK (follow_up IS NULL OR date(follow_up) IS NOT NULL);
ALTER TABLE commitment ADD slips INTEGER NOT NULL DEFAULT 0 CHECK (slips >= 0);
ALTER TABLE commitment ADD misses INTEGER NOT NULL DEFAULT 0 CHECK (misses >= 0);
-- For a repeat: this occurrence as its series has it, whatever was changed for this one alone.
ALTER TABLE commitment ADD series TEXT CHECK (series IS NULL OR json_valid(series));
CREATE INDEX commitment_closed ON commitment (closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX commitment_repeating ON commitment (id) WHERE state = 'open' AND repeat IS NOT NULL;
CREATE INDEX changeset_time ON changeset (made_at);

CREATE TABLE calendar (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL CHECK (name <> ''),
    me TEXT,
    all_day_busy INTEGER NOT NULL CHECK (all_day_busy IN (0, 1)),
    created_at TEXT NOT NULL,
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX calendar_name ON calendar (name COLLATE NOCASE) WHERE deleted_at IS NULL;

-- A feed's address is a secret, so it stays out of the change log and of exports.
CREATE TABLE source (
    id TEXT PRIMARY KEY REFERENCES calendar,
    address TEXT NOT NULL,
    is_feed INTEGER NOT NULL CHECK (is_feed IN (0, 1)),
    shown TEXT NOT NULL,
    signature TEXT,
    tried_at TEXT NOT NULL,
    refreshed_at TEXT NOT NULL,
    error TEXT,
    skipped TEXT NOT NULL CHECK (json_valid(skipped)),
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    zone TEXT NOT NULL
) STRICT;

-- The last good copy of a calendar.
CREATE TABLE document (
    calendar TEXT NOT NULL REFERENCES calendar,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (calendar, name)
) STRICT;

-- The rest are projections: outside the change log, and safe to empty.

CREATE TABLE event (
    calendar TEXT NOT NULL REFERENCES calendar,
    title TEXT NOT NULL,
    start TEXT NOT NULL,
    stop TEXT NOT NULL,
    busy INTEGER NOT NULL CHECK (busy IN (0, 1)),
    uid TEXT NOT NULL
) STRICT;
CREATE INDEX event_calendar ON event (calendar, start);

CREATE TABLE slot (
    record TEXT NOT NULL REFERENCES record,
    start TEXT NOT NULL,
    stop TEXT NOT NULL CHECK (stop > start),
    reason TEXT NOT NULL,
    PRIMARY KEY (record, start)
) STRICT;

CREATE TABLE risk (record TEXT NOT NULL PRIMARY KEY REFERENCES record) STRICT;

CREATE TABLE state (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL CHECK (json_valid(value))
) STRICT;
