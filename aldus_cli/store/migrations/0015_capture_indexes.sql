-- A capture looks for the few open commitments that wait on someone.
CREATE INDEX commitment_waiting ON commitment (closed_at) WHERE waiting_on IS NOT NULL;
-- It also looks through the words of all memories, which lie scattered among the other records.
CREATE INDEX record_memory ON record (number, text, type) WHERE type = 'memory';
