-- Records from before this schema may hold credentials and not be private. The next opening looks, and drops the mark.
INSERT OR IGNORE INTO state SELECT 'unscreened', 'true' WHERE EXISTS (SELECT 1 FROM record);
-- 0.1.0 kept the head of a plan here. It quotes titles, and nothing would erase them.
DELETE FROM state WHERE name = 'glance';
