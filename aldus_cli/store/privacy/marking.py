"""Making a record private or public, with every other record that holds the same words."""

from collections.abc import Iterable

from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Vault
from aldus_cli.store.reach import LISTED, ids, reach
from aldus_cli.text.credentials import credentials_in

# The column of each table that holds words which are shown with the record.
WORDED = {name: table.words for name, table in m.TABLES.items() if table.words}
WORDS = " UNION ALL ".join(
    f"SELECT '{table}' AS place, id, record, {column} AS words FROM {table} WHERE deleted_at IS NULL"
    if m.TABLES[table].is_part
    else f"SELECT '{table}' AS place, id, id AS record, {column} AS words FROM {table} WHERE {column} IS NOT NULL"
    for table, column in WORDED.items()
)
INPUTS_OF = f"SELECT input FROM record WHERE id IN {LISTED} UNION SELECT input FROM evidence WHERE record IN {LISTED}"

_OVERLAPPING = f"""
SELECT other.record AS id FROM evidence AS own JOIN evidence AS other USING (input)
WHERE own.record IN {LISTED} AND other.role = 'source' AND other.record NOT IN (SELECT id FROM question)
    AND other.position < own.position + length(own.quote) AND own.position < other.position + length(other.quote)
"""
# A proposed habit and a choice between records quote several, which need not all be public.
_QUOTES_OTHERS = f"""
SELECT id FROM question WHERE id IN {LISTED} AND (about IS NULL OR kind = 'which')
UNION SELECT id FROM memory WHERE id IN {LISTED} AND kind = 'habit'
    AND id NOT IN (SELECT record FROM evidence WHERE role = 'source')
"""


def kin(vault: Vault, uuids: Iterable[str]) -> set[str]:
    """Those that `forget` would take, and those that were filed from some of the same words of an input."""
    found = reach(vault, uuids)
    while more := ids(vault, _OVERLAPPING, found) - found:
        found |= reach(vault, more)
    return found


def make_private(changes: Changes, uuids: Iterable[str]) -> list[int]:
    """Returns the ids of the records that this changed."""
    return _mark(changes, kin(changes.vault, uuids), private=True)


def make_public(changes: Changes, uuid: str) -> list[int]:
    """An earlier version, say, stays private if it holds a credential that this record does not."""
    vault = changes.vault
    others = kin(vault, [uuid]) - {uuid}
    allowed = _credentials_of(vault, uuid)
    others -= ids(vault, _QUOTES_OTHERS, others)
    return _mark(changes, [uuid, *(one for one in others if _credentials_of(vault, one) <= allowed)], private=False)


def _credentials_of(vault: Vault, uuid: str) -> set[str]:
    rows = vault.rows(f"SELECT words FROM ({WORDS}) WHERE record = ?", [uuid])
    return {one.value for row in rows for one in credentials_in(row["words"])}


def _mark(changes: Changes, uuids: Iterable[str], *, private: bool) -> list[int]:
    query = f"SELECT id, number, deleted_at FROM record WHERE id IN {LISTED} ORDER BY number"
    rows = changes.vault.rows(query, [as_json(list(uuids))])
    return [
        row["number"] for row in rows if changes.update(m.Record, row["id"], private=private) and not row["deleted_at"]
    ]
