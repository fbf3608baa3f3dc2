-- What an agent files may be the twin of something that is hidden from it, and it must not be able to tell.

-- The memory that this one says again.
ALTER TABLE memory ADD repeats TEXT;

-- Above 0 for a project that an agent began under a name which a hidden project has.
ALTER TABLE project ADD twin INTEGER NOT NULL DEFAULT 0 CHECK (twin >= 0);
DROP INDEX project_name;
CREATE UNIQUE INDEX project_name ON project (name COLLATE NOCASE, twin) WHERE deleted_at IS NULL;
