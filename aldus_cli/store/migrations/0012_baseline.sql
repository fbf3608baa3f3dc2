-- The schema of release 0.1.0.
-- A day is 'YYYY-MM-DD'. An instant is 'YYYY-MM-DDTHH:MM:SSZ'. Ids are UUIDs.
-- Rows are never deleted by a command: deleted_at is their tombstone.

CREATE TABLE counter (
    name TEXT PRIMARY KEY,
    value INTEGER NOT NULL CHECK (value >= 0)
) STRICT;
INSERT INTO counter VALUES ('record', 0), ('input', 0), ('changeset', 0), ('action', 0);

CREATE TABLE input (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE,
    text TEXT NOT NULL,
    captured_at TEXT NOT NULL,
    zone TEXT,
    actor TEXT NOT NULL CHECK (actor IN ('user', 'planner', 'model', 'assistant', 'import')),
    stated_type TEXT CHECK (stated_type IN ('commitment', 'thought', 'decision', 'memory')),
    literal INTEGER NOT NULL CHECK (literal IN (0, 1)),
    private INTEGER NOT NULL CHECK (private IN (0, 1)),
    filed INTEGER NOT NULL DEFAULT 0 CHECK (filed IN (0, 1))
) STRICT;
CREATE INDEX input_unfiled ON input (number) WHERE filed = 0;

CREATE TABLE project (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL CHECK (name <> ''),
    brief TEXT,
    archived INTEGER NOT NULL DEFAULT 0 CHECK (archived IN (0, 1)),
    created_at TEXT NOT NULL,
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX project_name ON project (name COLLATE NOCASE) WHERE deleted_at IS NULL;

CREATE TABLE alias (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES project,
    name TEXT NOT NULL CHECK (name <> ''),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX alias_name ON alias (name COLLATE NOCASE) WHERE deleted_at IS NULL;

-- What all types share. The table that `type` names holds the rest, under the same id, so refiling keeps both ids.
CREATE TABLE record (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE CHECK (number > 0),
    type TEXT NOT NULL CHECK (type IN ('commitment', 'thought', 'decision', 'memory', 'question')),
    text TEXT NOT NULL CHECK (text <> ''),
    input TEXT REFERENCES input,
    project TEXT REFERENCES project,
    private INTEGER NOT NULL DEFAULT 0 CHECK (private IN (0, 1)),
    created_at TEXT NOT NULL,
    deleted_at TEXT
) STRICT;
CREATE INDEX record_input ON record (input);
CREATE INDEX record_project ON record (project) WHERE project IS NOT NULL;
CREATE INDEX record_created ON record (created_at, number);

CREATE TABLE commitment (
    id TEXT PRIMARY KEY REFERENCES record,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'completed', 'cancelled')),
    deadline TEXT CHECK (deadline IS NULL OR date(deadline) IS NOT NULL),
    window_start TEXT CHECK (window_start IS NULL OR date(window_start) IS NOT NULL),
    window_end TEXT CHECK (window_end IS NULL OR date(window_end) IS NOT NULL),
    minutes INTEGER CHECK (minutes > 0),
    importance INTEGER NOT NULL DEFAULT 3 CHECK (importance BETWEEN 1 AND 5),
    repeat TEXT CHECK (repeat IS NULL OR json_valid(repeat)),
    closed_at TEXT,
    snoozed_until TEXT CHECK (snoozed_until IS NULL OR date(snoozed_until) IS NOT NULL),
    waiting_on TEXT CHECK (waiting_on <> ''),
    follow_up TEXT CHECK (follow_up IS NULL OR date(follow_up) IS NOT NULL),
    slips INTEGER NOT NULL DEFAULT 0 CHECK (slips >= 0),
    misses INTEGER NOT NULL DEFAULT 0 CHECK (misses >= 0),
    -- For a repeat: this occurrence as its series has it, whatever was changed for this one alone.
    series TEXT CHECK (series IS NULL OR json_valid(series)),
    CHECK ((state = 'open') = (closed_at IS NULL)),
    CHECK (length(window_start) <> length(window_end) OR window_start <= window_end)
) STRICT;
CREATE INDEX commitment_open ON commitment (id) WHERE state = 'open';
CREATE INDEX commitment_closed ON commitment (closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX commitment_repeating ON commitment (id) WHERE state = 'open' AND repeat IS NOT NULL;

CREATE TABLE thought (
    id TEXT PRIMARY KEY REFERENCES record,
    kind TEXT NOT NULL CHECK (kind IN ('idea', 'insight', 'observation', 'research', 'decision_candidate')),
    state TEXT NOT NULL CHECK (state IN ('open', 'explored', 'converted', 'archived'))
) STRICT;

CREATE TABLE decision (
    id TEXT PRIMARY KEY REFERENCES record,
    reason TEXT,
    decided_at TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('active', 'superseded', 'retracted'))
) STRICT;

CREATE TABLE memory (
    id TEXT PRIMARY KEY REFERENCES record,
    kind TEXT NOT NULL CHECK (kind IN (
        'identity', 'principle', 'constraint', 'preference', 'habit', 'goal', 'relationship', 'decision',
        'knowledge', 'procedure', 'lesson', 'reference', 'project_context', 'experience'
    )),
    state TEXT NOT NULL CHECK (state IN ('active', 'candidate', 'superseded', 'archived', 'rejected')),
    confidence REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    importance REAL NOT NULL CHECK (importance BETWEEN 0 AND 1),
    why TEXT NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0 CHECK (pinned IN (0, 1)),
    conflicts_with TEXT REFERENCES record,
    -- Why it is no longer active.
    retired TEXT
) STRICT;
CREATE INDEX memory_kind ON memory (kind, state);

CREATE TABLE question (
    id TEXT PRIMARY KEY REFERENCES record,
    kind TEXT NOT NULL,
    about TEXT REFERENCES record,
    options TEXT NOT NULL CHECK (json_valid(options)),
    answer TEXT
) STRICT;
CREATE INDEX question_about ON question (about);

-- The words of an input that a record rests on. A repeat or an update adds a row to the earlier record.
CREATE TABLE evidence (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    input TEXT NOT NULL REFERENCES input,
    role TEXT NOT NULL CHECK (role IN ('source', 'repeat', 'update')),
    quote TEXT NOT NULL,
    position INTEGER NOT NULL CHECK (position >= 0),
    deleted_at TEXT
) STRICT;
CREATE INDEX evidence_record ON evidence (record);
CREATE INDEX evidence_input ON evidence (input);

CREATE TABLE tag (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    name TEXT NOT NULL CHECK (name <> ''),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX tag_record ON tag (record, name) WHERE deleted_at IS NULL;

CREATE TABLE note (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    text TEXT NOT NULL CHECK (text <> ''),
    created_at TEXT NOT NULL,
    deleted_at TEXT
) STRICT;
CREATE INDEX note_record ON note (record);

CREATE TABLE work (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    started_at TEXT NOT NULL,
    stopped_at TEXT CHECK (stopped_at >= started_at),
    deleted_at TEXT
) STRICT;
CREATE INDEX work_record ON work (record);
CREATE UNIQUE INDEX work_running ON work (record) WHERE stopped_at IS NULL AND deleted_at IS NULL;
CREATE INDEX work_started ON work (started_at);

CREATE TABLE link (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    kind TEXT NOT NULL CHECK (kind IN ('came_from', 'supersedes', 'blocked_by', 'serves')),
    target TEXT NOT NULL REFERENCES record CHECK (target <> record),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX link_record ON link (record, kind, target) WHERE deleted_at IS NULL;
CREATE INDEX link_target ON link (target);
CREATE INDEX link_kind ON link (kind);

-- `verb` and `reason` hold none of the user's words; the log looks up its subjects when it is read.
CREATE TABLE changeset (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('command', 'undo', 'redo')),
    actor TEXT NOT NULL CHECK (actor IN ('user', 'planner', 'model', 'assistant', 'import')),
    device TEXT NOT NULL,
    made_at TEXT NOT NULL,
    verb TEXT NOT NULL,
    reason TEXT,
    subjects TEXT NOT NULL CHECK (json_valid(subjects)),
    target TEXT REFERENCES changeset,
    undone INTEGER NOT NULL DEFAULT 0 CHECK (undone IN (0, 1)),
    -- The program through which an assistant acted.
    client TEXT,
    CHECK ((kind = 'command') = (target IS NULL))
) STRICT;
CREATE INDEX changeset_time ON changeset (made_at);

-- One row's old and new values. `old` is null for a new row; `owner` is the record or project it belongs to.
CREATE TABLE change (
    changeset INTEGER NOT NULL REFERENCES changeset (number),
    position INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    row_id TEXT NOT NULL,
    owner TEXT NOT NULL,
    old TEXT CHECK (old IS NULL OR json_valid(old)),
    new TEXT NOT NULL CHECK (json_valid(new)),
    PRIMARY KEY (changeset, position)
) STRICT;
CREATE INDEX change_owner ON change (owner);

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

-- The next four are projections: outside the change log, and safe to empty.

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

-- Projections: outside the change log, and made again from the records. Rows are keyed by the record's number.

-- A record's terms, already folded, stemmed and segmented. Without secure-delete, removed words stay in the index.
CREATE VIRTUAL TABLE entry USING fts5(
    body, notes, facets, written UNINDEXED, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0
);
INSERT INTO entry (entry, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(entry, row);

CREATE TABLE vector (
    number INTEGER PRIMARY KEY,
    embedding BLOB NOT NULL
) STRICT;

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

-- The rows of other tools' files that have been imported, by a hash of what tells each apart.
-- It outlasts its record, so that what was deleted or forgotten does not come back with the next import.
CREATE TABLE imported (
    digest TEXT PRIMARY KEY,
    record TEXT NOT NULL,
    changeset INTEGER NOT NULL
) STRICT;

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

-- The open commitments in one narrow table, so that choosing among them reads few pages however long the history is.
CREATE VIEW agenda_source AS
SELECT
    record.id, number, text, project, importance, deadline, window_start, window_end, snoozed_until, follow_up,
    repeat IS NOT NULL AS repeats,
    nullif(min(coalesce(deadline, '~'), coalesce(window_end, window_start, '~')), '~') AS soonest
FROM record JOIN commitment USING (id)
WHERE type = 'commitment' AND state = 'open' AND deleted_at IS NULL;

CREATE TABLE agenda (
    id TEXT NOT NULL UNIQUE,
    number INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    project TEXT,
    importance INTEGER NOT NULL,
    deadline TEXT,
    window_start TEXT,
    window_end TEXT,
    snoozed_until TEXT,
    follow_up TEXT,
    repeats INTEGER NOT NULL,
    soonest TEXT
) STRICT;
CREATE INDEX agenda_soonest ON agenda (soonest, importance DESC);
CREATE INDEX agenda_window ON agenda (window_start) WHERE window_start IS NOT NULL;
CREATE INDEX agenda_repeats ON agenda (window_start) WHERE repeats;
CREATE INDEX agenda_snoozed ON agenda (snoozed_until) WHERE snoozed_until IS NOT NULL;
CREATE INDEX agenda_follow_up ON agenda (follow_up) WHERE follow_up IS NOT NULL;
CREATE INDEX agenda_undated ON agenda (project, importance DESC) WHERE soonest IS NULL;

CREATE TRIGGER agenda_record_added AFTER INSERT ON record BEGIN
    INSERT INTO agenda SELECT * FROM agenda_source WHERE id = new.id;
END;
CREATE TRIGGER agenda_record_changed AFTER UPDATE ON record BEGIN
    DELETE FROM agenda WHERE id = old.id;
    INSERT INTO agenda SELECT * FROM agenda_source WHERE id = new.id;
END;
CREATE TRIGGER agenda_record_erased AFTER DELETE ON record BEGIN
    DELETE FROM agenda WHERE id = old.id;
END;
CREATE TRIGGER agenda_commitment_added AFTER INSERT ON commitment BEGIN
    INSERT INTO agenda SELECT * FROM agenda_source WHERE id = new.id;
END;
CREATE TRIGGER agenda_commitment_changed AFTER UPDATE ON commitment BEGIN
    DELETE FROM agenda WHERE id = old.id;
    INSERT INTO agenda SELECT * FROM agenda_source WHERE id = new.id;
END;
CREATE TRIGGER agenda_commitment_erased AFTER DELETE ON commitment BEGIN
    DELETE FROM agenda WHERE id = old.id;
END;
