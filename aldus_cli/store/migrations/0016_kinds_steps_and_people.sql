ALTER TABLE commitment ADD kind TEXT NOT NULL DEFAULT 'task'
    CHECK (kind IN ('task', 'appointment', 'reminder', 'wait', 'away'));
ALTER TABLE commitment ADD parent TEXT REFERENCES record CHECK (parent <> id);
ALTER TABLE commitment ADD position INTEGER NOT NULL DEFAULT 0 CHECK (position >= 0);
ALTER TABLE commitment ADD progress INTEGER CHECK (progress BETWEEN 0 AND 100);
ALTER TABLE commitment ADD hours TEXT CHECK (hours IN ('work', 'personal', 'any'));
ALTER TABLE commitment ADD travel INTEGER CHECK (travel > 0);
ALTER TABLE commitment ADD travel_back INTEGER CHECK (travel_back > 0);
ALTER TABLE commitment ADD zone TEXT CHECK (zone <> '');
CREATE INDEX commitment_parent ON commitment (parent) WHERE parent IS NOT NULL;
-- An undo or a merge could close a cycle that no single command would.
CREATE TRIGGER commitment_step_cycle BEFORE UPDATE OF parent ON commitment
WHEN new.id IN (
    WITH RECURSIVE above (id) AS (SELECT new.parent UNION SELECT parent FROM commitment JOIN above USING (id))
    SELECT id FROM above
)
BEGIN
    SELECT RAISE(ABORT, 'a commitment would be a step of itself');
END;
CREATE INDEX commitment_kind ON commitment (kind, window_start) WHERE kind <> 'task';

DROP VIEW agenda_source;
CREATE VIEW agenda_source AS
SELECT
    record.id, number, text, project, importance, deadline, window_start, window_end, snoozed_until, follow_up,
    repeat IS NOT NULL AS repeats,
    nullif(min(coalesce(deadline, '~'), coalesce(window_end, window_start, '~')), '~') AS soonest,
    kind, parent
FROM record JOIN commitment USING (id)
WHERE type = 'commitment' AND state = 'open' AND deleted_at IS NULL;
ALTER TABLE agenda ADD kind TEXT NOT NULL DEFAULT 'task';
ALTER TABLE agenda ADD parent TEXT;
CREATE INDEX agenda_kind ON agenda (kind) WHERE kind <> 'task';

-- Only a wait can be told from the older fields: a fixed time may be work. The history follows, so that an undo does.
UPDATE commitment SET kind = 'wait' WHERE waiting_on IS NOT NULL;
UPDATE change SET
    new = json_set(new, '$.kind', iif(new ->> 'waiting_on' IS NULL, 'task', 'wait')),
    old = json_set(old, '$.kind', iif(old ->> 'waiting_on' IS NULL, 'task', 'wait'))
WHERE table_name = 'commitment' AND (new ->> 'waiting_on' IS NULL) <> (old ->> 'waiting_on' IS NULL);

ALTER TABLE event ADD place TEXT;
ALTER TABLE event ADD link TEXT;
ALTER TABLE event ADD description TEXT;
ALTER TABLE event ADD attendees TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(attendees));

ALTER TABLE commitment ADD theirs INTEGER NOT NULL DEFAULT 0 CHECK (theirs IN (0, 1));
ALTER TABLE input ADD stated_kind TEXT CHECK (stated_kind IN ('task', 'appointment', 'reminder', 'wait', 'away'));
ALTER TABLE commitment ADD alarms TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(alarms));
CREATE INDEX commitment_alarms ON commitment (id) WHERE alarms <> '[]' AND state = 'open';

-- No name is unique here, since two devices may each begin the same person.
CREATE TABLE person (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL CHECK (name <> ''),
    private INTEGER NOT NULL DEFAULT 0 CHECK (private IN (0, 1)),
    -- By `people add`. Any other person rests on the records that they are tied to.
    added INTEGER NOT NULL DEFAULT 0 CHECK (added IN (0, 1)),
    birthday TEXT CHECK (birthday IS NULL OR date('2000-' || birthday, '+0 days') IS '2000-' || birthday),
    anniversary TEXT CHECK (anniversary IS NULL OR date('2000-' || anniversary, '+0 days') IS '2000-' || anniversary),
    deleted_at TEXT
) STRICT;
CREATE TABLE nickname (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES person,
    name TEXT NOT NULL CHECK (name <> ''),
    deleted_at TEXT
) STRICT;
CREATE INDEX nickname_person ON nickname (person);
CREATE TABLE tie (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    person TEXT NOT NULL REFERENCES person,
    role TEXT NOT NULL CHECK (role IN ('source', 'with', 'without', 'raise', 'birthday', 'anniversary')),
    deleted_at TEXT
) STRICT;
CREATE INDEX tie_record ON tie (record);
CREATE INDEX tie_person ON tie (person);

-- Whoever was waited on is a person. The ids derive from the waits', so that every copy of a vault makes the same.
INSERT INTO person (id, name)
SELECT substr(id, 1, 14) || '8' || substr(id, 16), name FROM (
    SELECT id, trim(waiting_on) AS name, min(number) FROM commitment JOIN record USING (id)
    WHERE waiting_on IS NOT NULL AND deleted_at IS NULL AND length(trim(waiting_on)) BETWEEN 1 AND 100
        AND lower(waiting_on) NOT IN ('him', 'her', 'them', 'it', 'someone', 'somebody', '他', '她', '他们')
    GROUP BY lower(trim(waiting_on))
);
INSERT INTO tie (id, record, person, role)
SELECT substr(commitment.id, 1, 14) || '9' || substr(commitment.id, 16), commitment.id, person.id, 'source'
FROM commitment JOIN person ON lower(person.name) = lower(trim(waiting_on));

-- A time entry's short id has a counter of its own. One that is moved to another commitment leaves its number on a
-- tombstone too. `guessed` marks the end of a forgotten timer, until the user says when the work stopped.
ALTER TABLE work ADD number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE work ADD guessed INTEGER NOT NULL DEFAULT 0 CHECK (guessed IN (0, 1));
UPDATE work SET number = ranked.number
FROM (SELECT id, row_number() OVER (ORDER BY started_at, id) AS number FROM work) AS ranked WHERE ranked.id = work.id;
INSERT OR REPLACE INTO counter SELECT 'work', count(*) FROM work;
CREATE INDEX work_number ON work (number);

-- A block of a task that the user has pinned. Two may overlap, as they could after two devices each made one.
CREATE TABLE placement (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record,
    start TEXT NOT NULL,
    stop TEXT NOT NULL CHECK (stop > start),
    deleted_at TEXT
) STRICT;
CREATE INDEX placement_record ON placement (record);
CREATE INDEX placement_stop ON placement (stop) WHERE deleted_at IS NULL;
CREATE INDEX commitment_hours ON commitment (id) WHERE hours IS NOT NULL;

-- Work that is timed from another commitment, or from the event whose UID is in its offset.
ALTER TABLE commitment ADD anchor TEXT REFERENCES record CHECK (anchor <> id);
ALTER TABLE commitment ADD "offset" TEXT CHECK ("offset" IS NULL OR json_valid("offset"));
CREATE INDEX commitment_anchor ON commitment (anchor) WHERE anchor IS NOT NULL;
CREATE INDEX commitment_offset ON commitment (id) WHERE "offset" IS NOT NULL AND state = 'open';
CREATE INDEX event_uid ON event (uid);
