-- Records from before this schema may hold credentials and not be private. The next opening looks, and drops the mark.
INSERT OR IGNORE INTO state SELECT 'unscreened', 'true' WHERE EXISTS (SELECT 1 FROM record);
-- 0.1.0 kept the head of a plan here. It quotes titles, and nothing would erase them.
DELETE FROM state WHERE name = 'glance';

-- What an agent files may be the twin of something that is hidden from it, and it must not be able to tell.

-- The memory that this one says again.
ALTER TABLE memory ADD repeats TEXT;

-- Above 0 for a project that an agent began under a name which a hidden project has.
ALTER TABLE project ADD twin INTEGER NOT NULL DEFAULT 0 CHECK (twin >= 0);
DROP INDEX project_name;
CREATE UNIQUE INDEX project_name ON project (name COLLATE NOCASE, twin) WHERE deleted_at IS NULL;
