-- A day is 'YYYY-MM-DD'. An instant is 'YYYY-MM-DDTHH:MM:SSZ'. Ids are UUIDs.
-- Rows are never deleted by a command: deleted_at is their tombstone.

CREATE TABLE counter (
    name TEXT PRIMARY KEY,
    value INTEGER NOT NULL CHECK (value >= 0)
) STRICT;
INSERT INTO counter VALUES ('record', 0), ('input', 0), ('changeset', 0);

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
    CHECK ((state = 'open') = (closed_at IS NULL)),
    CHECK (length(window_start) <> length(window_end) OR window_start <= window_end)
) STRICT;
CREATE INDEX commitment_open ON commitment (id) WHERE state = 'open';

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
    why TEXT NOT NULL
) STRICT;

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

CREATE TABLE link (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    kind TEXT NOT NULL CHECK (kind IN ('came_from', 'supersedes', 'blocked_by', 'serves')),
    target TEXT NOT NULL REFERENCES record CHECK (target <> record),
    deleted_at TEXT
) STRICT;
CREATE UNIQUE INDEX link_record ON link (record, kind, target) WHERE deleted_at IS NULL;
CREATE INDEX link_target ON link (target);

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
    CHECK ((kind = 'command') = (target IS NULL))
) STRICT;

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
