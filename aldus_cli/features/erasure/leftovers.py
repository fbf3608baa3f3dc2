"""Projects and learned files that nothing but forgotten records rests on. Their names may say as much as those did."""

import json
from collections.abc import Collection, Iterator
from hashlib import sha256

from aldus_cli.model.text import excerpt
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault
from aldus_cli.store.reach import LISTED, ids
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


def projects(vault: Vault, records: Collection[str]) -> set[str]:
    """Those that go with the records. One that the user has put more into stays."""
    emptied = ids(vault, _EMPTIED, records)
    return emptied - ids(vault, _WANTED, emptied)


def unused(vault: Vault, listed: Collection[str]) -> set[str]:
    """Those of the projects that no record is in."""
    query = (
        f"SELECT id FROM project WHERE id IN {LISTED} AND NOT EXISTS (SELECT 1 FROM record WHERE project = project.id)"
    )
    return ids(vault, query, listed)


def files(vault: Vault, records: Collection[str]) -> set[str]:
    return ids(vault, _SPENT_FILES, records)


def preview(vault: Vault, records: Collection[str]) -> Iterator[str]:
    going = projects(vault, records)
    query = f"SELECT id, name FROM project WHERE id IN {LISTED} ORDER BY name"
    for row in vault.rows(query, [json.dumps(list(ids(vault, _EMPTIED, records)))]):
        if row["id"] in going:
            yield f"the project “{row['name']}”, which nothing else is in, with its aliases and folders"
        else:
            yield f"not the project “{row['name']}”, which you gave a brief, an alias or a folder"
    for row in vault.rows(f"SELECT name FROM origin WHERE id IN {LISTED}", [json.dumps(list(files(vault, records)))]):
        yield f"the name of the source “{excerpt(row['name'])}”, which nothing else came from"


def erase_projects(vault: Vault, uuids: Collection[str]) -> None:
    for statement in _ERASE_PROJECTS if uuids else ():
        vault.run(statement, [json.dumps(list(uuids))])


def unname_files(vault: Vault, uuids: Collection[str]) -> None:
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
