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
INSERT INTO agenda SELECT * FROM agenda_source ORDER BY number;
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

CREATE INDEX work_started ON work (started_at);
CREATE INDEX memory_kind ON memory (kind, state);
CREATE INDEX link_kind ON link (kind);
