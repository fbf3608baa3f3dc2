-- Projections: outside the change log, and made again from the records. Rows are keyed by the record's number.

-- A record's terms, already folded, stemmed and segmented. Without secure-delete, removed words stay in the index.
CREATE VIRTUAL TABLE entry USING fts5(
    body, notes, facets, written UNINDEXED, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0
);
INSERT INTO entry (entry, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(entry, row);

-- A vault that already has records lacks this mark, so its first search builds the index.
INSERT INTO state SELECT 'index', '1' WHERE NOT EXISTS (SELECT 1 FROM record);

CREATE TABLE vector (
    number INTEGER PRIMARY KEY,
    embedding BLOB NOT NULL
) STRICT;

CREATE INDEX record_created ON record (created_at, number);
