"""Forgetting a person: what holds their name, and removing their own rows.

Words are never cut out of a record. All that goes is listed by UUID, so that the journal can erase it from an older
copy without holding the name.
"""

import json
from collections.abc import Collection
from typing import NamedTuple

from aldus_cli.model.people import Person
from aldus_cli.store import people
from aldus_cli.store.database import Vault
from aldus_cli.store.related_records import LISTED, ids, reach
from aldus_cli.text.people import key

_RECORDS = """
SELECT id, text AS words FROM record
UNION SELECT id, reason FROM decision UNION SELECT id, retired FROM memory UNION SELECT id, options FROM question
UNION SELECT record, quote FROM evidence UNION SELECT record, name FROM tag UNION SELECT record, text FROM correction
UNION SELECT owner, coalesce(old ->> 'text', old ->> 'reason') FROM change
    WHERE table_name IN ('record', 'decision') AND old IS NOT NULL
"""
_WAITS = """
SELECT id, waiting_on AS words FROM commitment
UNION SELECT owner, old ->> 'waiting_on' FROM change WHERE table_name = 'commitment' AND old IS NOT NULL
"""
_ASIDES = """
SELECT id, text AS words FROM input UNION ALL SELECT input, text || ' ' || quote FROM withheld
UNION ALL SELECT id, reason FROM changeset
UNION ALL SELECT id, coalesce(reason, '') || ' ' || details || ' ' || coalesce(error, '') FROM action
"""
_PROJECTS = """
SELECT id, name || ', ' || coalesce(brief, '') AS words FROM project UNION ALL SELECT project, name FROM alias
"""
_ABOUT_THEM = f"""
SELECT record AS id FROM tie WHERE person IN {LISTED} AND role IN ('raise', 'birthday', 'anniversary')
"""
_RESTING_ON = f"""
SELECT id FROM person WHERE id IN (SELECT person FROM tie WHERE record IN {LISTED}) AND NOT added
    AND NOT EXISTS (SELECT 1 FROM tie WHERE person = person.id AND record NOT IN {LISTED})
"""
_ERASE = [
    *(
        f"""DELETE FROM change WHERE table_name = '{table}' AND (old ->> 'person' IN {LISTED}
            OR new ->> 'person' IN {LISTED} AND old IS NOT NULL
            OR row_id IN (SELECT id FROM {table} WHERE person IN {LISTED} OR id IN {LISTED}))"""
        for table in ("tie", "nickname")
    ),
    # A merge that was undone has left a row with another person, which its first entry still gives to this one.
    f"""UPDATE change SET new = json_set(new, '$.person', coalesce(
        (SELECT person FROM tie WHERE id = row_id), (SELECT person FROM nickname WHERE id = row_id)
    )) WHERE table_name IN ('tie', 'nickname') AND new ->> 'person' IN {LISTED}""",
    f"DELETE FROM change WHERE table_name IN ('person', 'note') AND row_id IN {LISTED}",
    f"DELETE FROM tie WHERE person IN {LISTED}",
    f"DELETE FROM nickname WHERE person IN {LISTED} OR id IN {LISTED}",
    f"DELETE FROM person WHERE id IN {LISTED}",
    f"DELETE FROM name WHERE record IN (SELECT record FROM note WHERE id IN {LISTED})",
    f"DELETE FROM note WHERE id IN {LISTED}",
    f"DELETE FROM withheld WHERE input IN {LISTED}",
    f"UPDATE changeset SET reason = NULL WHERE id IN {LISTED}",
    f"""UPDATE action SET details = '{{}}', reason = NULL, key = NULL, error = NULL,
        status = iif(status = 'waiting', 'stale', status) WHERE id IN {LISTED}""",
]
_LEFT = f"""
SELECT id FROM person WHERE id IN {LISTED} UNION ALL SELECT id FROM note WHERE id IN {LISTED}
UNION ALL SELECT id FROM input WHERE id IN {LISTED} AND text <> ?2
"""


class Traces(NamedTuple):
    person: Person
    records: set[str]  # that name them, or once did
    notes: dict[str, str]  # each note that names them on a record that stays, with that record
    others: set[str]  # their own rows, and the inputs, actions and entries of the log that name them
    projects: set[str]  # that name them


def traces(vault: Vault, uuid: str) -> Traces | None:
    directory = people.known(vault)
    if (person := next((one for one in directory.people if one.uuid == uuid), None)) is None:
        return None

    def naming(query: str, *, is_name: bool = False) -> set[str]:
        rows = vault.rows(f"SELECT * FROM ({query}) WHERE words <> ''")
        return {row["id"] for row in rows if person in directory.named_in(row["words"], is_name=is_name)}

    # Someone who was merged into them, or begun by a capture that was undone, has left a row with the name.
    names = {key(name) for name in person.names}
    dead = " UNION ALL ".join(f"SELECT id, name FROM {t} WHERE deleted_at IS NOT NULL" for t in ("person", "nickname"))
    own = {uuid} | {row["id"] for row in vault.rows(dead) if key(row["name"]) in names}
    records = reach(vault, naming(_RECORDS) | naming(_WAITS, is_name=True) | ids(vault, _ABOUT_THEM, own))
    noted = [json.dumps(list(naming("SELECT id, text AS words FROM note")))]
    notes = vault.rows(f"SELECT id, record FROM note WHERE id IN {LISTED}", noted)
    staying = {row["id"]: row["record"] for row in notes if row["record"] not in records}
    return Traces(person, records, staying, own | naming(_ASIDES), naming(_PROJECTS))


def resting_on(vault: Vault, records: Collection[str]) -> set[str]:
    """The people who go with these records, since nothing else has made them known."""
    return ids(vault, _RESTING_ON, records)


def any_left(vault: Vault, listed: Collection[str], gone: str) -> bool:
    return bool(vault.value(_LEFT, [json.dumps(list(listed)), gone]))


def erase(vault: Vault, listed: Collection[str], gone: str) -> set[str]:
    """The people, notes and other words among these UUIDs. Returns the records that have lost a note."""
    noted, given = ids(vault, f"SELECT record AS id FROM note WHERE id IN {LISTED}", listed), json.dumps(list(listed))
    for statement in _ERASE:
        vault.run(statement, [given])
    vault.run(f"UPDATE input SET text = ?2 WHERE id IN {LISTED}", [given, gone])
    return noted
