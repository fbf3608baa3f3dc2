"""Removing rows for good. Each function runs inside a transaction, and leaves the file to be scrubbed.

A project or a learned file that only forgotten records rest on goes with them, since its name may say as much.
"""

import json
from collections.abc import Collection, Iterator
from datetime import UTC, tzinfo
from hashlib import sha256

from aldus_cli.model.text import excerpt
from aldus_cli.store import state
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault
from aldus_cli.store.erasure import gists, people
from aldus_cli.store.index import upkeep
from aldus_cli.store.related_records import LISTED, ids
from aldus_cli.store.state import UNSCRUBBED
from aldus_cli.store.visibility import ADDED

GONE = "[forgotten]"
# What stands for the address of a file whose name was erased starts with this.
UNNAMED = "forgotten:"

_NAMES_IT = "table_name = 'record' AND project.id IN (old ->> 'project', new ->> 'project')"
# Those that the records are in, and those that no other record has ever been in.
_EMPTIED = f"""
SELECT id FROM project WHERE id IN (
    SELECT project FROM record WHERE id IN {LISTED}
    UNION SELECT old ->> 'project' FROM change WHERE owner IN {LISTED} AND table_name = 'record'
) AND NOT EXISTS (SELECT 1 FROM record WHERE project = project.id AND id NOT IN {LISTED}) AND (
    EXISTS (SELECT 1 FROM record WHERE project = project.id)
    OR NOT EXISTS (SELECT 1 FROM change WHERE {_NAMES_IT} AND owner NOT IN {LISTED})
)
"""
_WANTED = f"""
SELECT id FROM project WHERE id IN {LISTED} AND (brief IS NOT NULL OR {ADDED} AND id IN (
    SELECT project FROM alias WHERE deleted_at IS NULL UNION SELECT project FROM folder WHERE deleted_at IS NULL
))
"""
# A merge has made the names of one project aliases of another.
_MERGED_NAMES = f"""(SELECT id FROM alias WHERE name IN (
    SELECT name FROM project WHERE id IN {LISTED} AND deleted_at IS NOT NULL
    UNION SELECT name FROM alias WHERE project IN {LISTED} AND deleted_at IS NOT NULL
) AND id IN (SELECT row_id FROM change JOIN changeset ON number = changeset WHERE verb = 'merged'))"""
_ERASE_PROJECTS = [
    f"DELETE FROM alias WHERE id IN {_MERGED_NAMES}",
    "DELETE FROM change WHERE table_name = 'alias' AND row_id NOT IN (SELECT id FROM alias) AND ?1 IS NOT NULL",
    f"DELETE FROM change WHERE table_name = 'folder' AND row_id IN (SELECT id FROM folder WHERE project IN {LISTED})",
    f"UPDATE origin SET project = NULL WHERE project IN {LISTED}",
    f"DELETE FROM change WHERE owner IN {LISTED} OR table_name = 'folder' AND new ->> 'project' IN {LISTED}",
    f"DELETE FROM change WHERE table_name = 'folder' AND old ->> 'project' IN {LISTED}",
    *(
        f"UPDATE change SET {side} = json_set({side}, '$.project', NULL) WHERE {side} ->> 'project' IN {LISTED}"
        for side in ("old", "new")
    ),
    *(
        f'DELETE FROM "{table.name}" WHERE "{table.project}" IN {LISTED}'
        for table in reversed(m.TABLES.values())
        if table.project
    ),
]
_SPENT_FILES = f"""
SELECT id FROM origin WHERE id IN (SELECT origin FROM finding WHERE record IN {LISTED})
    AND NOT EXISTS (SELECT 1 FROM finding WHERE origin = origin.id AND record NOT IN {LISTED})
"""

ROOTS = m.TABLES.where(lambda table: table.root)

_NUMBERS = f"(SELECT number FROM record WHERE id IN {LISTED})"
_INPUTS = f"(SELECT input FROM evidence WHERE record IN {LISTED})"
_SAID = f"(SELECT id FROM record WHERE id IN {LISTED} AND type <> 'question')"
# A batch that goes only because it lists a forgotten commitment does not bar the others that it lists.
_LEARNED = f"""(
    SELECT * FROM finding WHERE record IN {_SAID} OR input IN (SELECT input FROM evidence WHERE record IN {_SAID})
        OR (record IN {LISTED} AND NOT EXISTS {_SAID})
) AS learned"""
_POINTERS = (("memory", "conflicts_with"), ("commitment", "parent"), ("commitment", "anchor"))
_FORGET = [
    f"""INSERT OR IGNORE INTO erased
    SELECT quote FROM {_LEARNED} UNION SELECT value FROM {_LEARNED}, json_each(learned.sentences)""",
    f"DELETE FROM withheld WHERE input IN (SELECT pass.input FROM pass JOIN {_LEARNED} USING (origin))",
    f"DELETE FROM change WHERE table_name = 'finding' AND row_id IN (SELECT id FROM finding WHERE record IN {LISTED})",
    f"DELETE FROM withheld WHERE input IN {_INPUTS}",
    # Where a model has split a record, the history of each piece holds the words of the others.
    f"""DELETE FROM change WHERE changeset IN (
        SELECT number FROM changeset WHERE coalesce(target, id) IN (
            SELECT id FROM enrichment JOIN changeset ON number IN (changeset, follows)
            WHERE changeset IS NOT NULL AND input IN {_INPUTS}
        )
    )""",
    # Redacting has moved the other quotes of these inputs, and a redo must not move them back.
    f"""UPDATE change SET new = json_remove(new, '$.position') WHERE table_name = 'evidence' AND row_id IN (
        SELECT id FROM evidence WHERE input IN (SELECT input FROM evidence WHERE record IN {LISTED})
    )""",
    f"DELETE FROM entry WHERE rowid IN {_NUMBERS}",
    f"DELETE FROM vector WHERE number IN {_NUMBERS}",
    f"DELETE FROM change WHERE row_id IN (SELECT id FROM link WHERE target IN {LISTED})",
    f"""UPDATE change SET old = json_remove(old, '$.offset'), new = json_remove(new, '$.offset')
    WHERE table_name = 'commitment' AND owner IN (SELECT id FROM commitment WHERE anchor IN {LISTED})""",
    f'UPDATE commitment SET "offset" = NULL WHERE anchor IN {LISTED}',
    *(f"UPDATE {table} SET {column} = NULL WHERE {column} IN {LISTED}" for table, column in _POINTERS),
    *(
        f"UPDATE change SET {side} = json_set({side}, '$.{column}', NULL) "
        f"WHERE table_name = '{table}' AND {side} ->> '{column}' IN {LISTED}"
        for table, column in _POINTERS
        for side in ("old", "new")
    ),
    *(
        f'DELETE FROM "{table.name}" WHERE "{column}" IN {LISTED}'
        for table in reversed(m.TABLES.values())
        for column in table.record
    ),
    f"DELETE FROM change WHERE owner IN {LISTED}",
    f"""UPDATE action SET details = '{{}}', reason = NULL, key = NULL, error = NULL,
        status = iif(status = 'waiting', 'stale', status)
    WHERE EXISTS (SELECT 1 FROM json_each(action.targets) AS target WHERE target.value IN {LISTED})""",
]
_UNMENTION = f"""UPDATE changeset SET subjects = (
    SELECT json_group_array(subject.value) FROM json_each(changeset.subjects) AS subject
    WHERE subject.value NOT IN {LISTED}
) WHERE EXISTS (SELECT 1 FROM json_each(changeset.subjects) AS subject WHERE subject.value IN {LISTED})"""
_WORDINGS = f"""
SELECT text FROM record WHERE id IN {_SAID}
UNION SELECT quote FROM evidence WHERE record IN {_SAID} AND role <> 'update'
UNION SELECT old ->> 'text' FROM change WHERE owner IN {_SAID} AND table_name = 'record' AND old ->> 'text' IS NOT NULL
UNION SELECT text FROM input WHERE id IN (SELECT input FROM {_LEARNED})
"""


def emptied_projects(vault: Vault, records: Collection[str]) -> set[str]:
    """Those that go with the records. One that the user has put more into stays."""
    emptied = ids(vault, _EMPTIED, records)
    return emptied - ids(vault, _WANTED, emptied)


def unused_projects(vault: Vault, listed: Collection[str]) -> set[str]:
    """Those of the projects that no record is in."""
    query = (
        f"SELECT id FROM project WHERE id IN {LISTED} AND NOT EXISTS (SELECT 1 FROM record WHERE project = project.id)"
    )
    return ids(vault, query, listed)


def _spent_files(vault: Vault, records: Collection[str]) -> set[str]:
    return ids(vault, _SPENT_FILES, records)


def leftovers(vault: Vault, records: Collection[str]) -> Iterator[str]:
    going = emptied_projects(vault, records)
    query = f"SELECT id, name FROM project WHERE id IN {LISTED} ORDER BY name"
    for row in vault.rows(query, [json.dumps(list(ids(vault, _EMPTIED, records)))]):
        if row["id"] in going:
            yield f"the project “{row['name']}”, which nothing else is in, with its aliases and folders"
        else:
            yield f"not the project “{row['name']}”, which you gave a brief, an alias or a folder"
    for row in vault.rows(
        f"SELECT name FROM origin WHERE id IN {LISTED}", [json.dumps(list(_spent_files(vault, records)))]
    ):
        yield f"the name of the source “{excerpt(row['name'])}”, which nothing else came from"
    query = f"SELECT name FROM person WHERE id IN {LISTED} AND deleted_at IS NULL ORDER BY name"
    for row in vault.rows(query, [json.dumps(list(people.resting_on(vault, records)))]):
        yield f"the person “{row['name']}”, whom nothing else made known"


def _erase_projects(vault: Vault, uuids: Collection[str]) -> None:
    for statement in _ERASE_PROJECTS if uuids else ():
        vault.run(statement, [json.dumps(list(uuids))])


def _unname_files(vault: Vault, uuids: Collection[str]) -> None:
    """Each is still known by a hash of its address, so that a private file is private when it is learned again."""
    for uuid in uuids:
        address = vault.value("SELECT address FROM origin WHERE id = ?", [uuid])
        names = [uuid, unnamed(address), GONE]
        vault.run("UPDATE origin SET address = ?2, name = ?3 WHERE id = ?1", names)
        for side in ("old", "new"):
            renamed = f"json_replace({side}, '$.address', ?2, '$.name', ?3)"
            vault.run(f"UPDATE change SET {side} = {renamed} WHERE owner = ?1 AND table_name = 'origin'", names)
        vault.run("UPDATE input SET text = ? WHERE id IN (SELECT input FROM pass WHERE origin = ?)", [GONE, uuid])


def unnamed(address: str) -> str:
    return UNNAMED + sha256(address.encode(errors="replace")).hexdigest()[:20]


def forget(vault: Vault, uuids: Collection[str], others: Collection[str] = (), zone: tzinfo = UTC) -> None:
    """`others` go too: people and the words that name them, and projects unless a record that stays is in them."""
    listed = [json.dumps(list(uuids))]
    emptied, files = emptied_projects(vault, uuids), _spent_files(vault, uuids)
    hashes = {one for row in vault.rows(_WORDINGS, listed) for one in gists.hashes(row["text"])}
    vault.run("INSERT OR IGNORE INTO erased SELECT value FROM json_each(?)", [json.dumps(sorted(hashes))])
    named = {*others, *people.resting_on(vault, uuids)}
    _redact_inputs(vault, uuids)
    for statement in _FORGET:
        vault.run(statement, listed)
    upkeep.refresh(vault, zone, list(people.erase(vault, named, GONE)))
    emptied |= unused_projects(vault, others)
    _erase_projects(vault, emptied)
    _unname_files(vault, files)
    vault.run(_UNMENTION, [json.dumps([*uuids, *emptied, *named])])
    # A slot's reason may quote a memory. The next plan writes it again.
    vault.run(m.Slot.update(reason=""))
    drop_changesets(vault, "verb NOT IN ('forgot', 'purged') AND number NOT IN (SELECT changeset FROM change)")
    state.put(vault, UNSCRUBBED, True)


def purge(vault: Vault) -> None:
    vault.run("PRAGMA defer_foreign_keys = ON")
    with vault.roomy():
        # For each row of a parent, SQLite searches the tables that refer to it, so those are emptied first.
        for name in reversed(m.TABLES.where(lambda table: "purge" not in table.spared_by)):
            vault.run(f'DELETE FROM "{name}"')
    # Deleting the index's entries one by one takes quadratic time. With no record left, the zone plays no part.
    upkeep.rebuild(vault, UTC)
    vault.run(m.Action.delete().where(m.Action.type != "purge"))
    state.put(vault, UNSCRUBBED, True)


def root_ids(vault: Vault) -> list[str]:
    """What the journal lists of a purge, by which a file from before it is known."""
    return [row["id"] for name in ROOTS for row in vault.rows(f'SELECT id FROM "{name}"')]


def is_empty(vault: Vault) -> bool:
    return not any(vault.value(f'SELECT 1 FROM "{name}" LIMIT 1') for name in ROOTS)


def drop_changesets(vault: Vault, condition: str, parameters: Collection[object] = ()) -> None:
    """The commands that meet the condition, with their undos and redos."""
    gone = f"SELECT id FROM changeset WHERE kind = 'command' AND {condition}"
    listed = [json.dumps([row["id"] for row in vault.rows(gone, list(parameters))])]
    whole = f"(SELECT number FROM changeset WHERE id IN {LISTED} OR target IN {LISTED})"
    vault.run(f"DELETE FROM change WHERE changeset IN {whole}", listed)
    vault.run(f"DELETE FROM changeset WHERE number IN {whole}", listed)


def _redact_inputs(vault: Vault, uuids: Collection[str]) -> None:
    """Their part of each input goes. An input that nothing else rests on goes whole."""
    query = (
        f"SELECT input AS id FROM evidence WHERE record IN {LISTED} UNION SELECT input FROM record WHERE id IN {LISTED}"
    )
    for source in filter(None, ids(vault, query, uuids)):
        quotes = vault.all(
            m.Evidence.select(m.Evidence.record, m.Evidence.position, m.Evidence.quote).where(
                m.Evidence.input == source
            )
        )
        staying = [row for row in quotes if row.record not in uuids]
        text = vault.scalar(m.Input.select(m.Input.text).where(m.Input.id == source)) if staying else GONE
        spans = {(row.position, row.quote) for row in quotes if row.record in uuids}
        for start, quote in sorted(spans, reverse=True) if staying else ():
            if text.startswith(quote, start) and not any(row.position == start for row in staying):
                text = text[:start] + GONE + text[start + len(quote) :]
                later = (m.Evidence.input == source) & (m.Evidence.position > start)
                vault.run(m.Evidence.update(position=m.Evidence.position + len(GONE) - len(quote)).where(later))
        vault.run(m.Input.update(text=text).where(m.Input.id == source))
