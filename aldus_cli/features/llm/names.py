"""The names that the vault already holds, so that they are masked however they are later written."""

from collections.abc import Iterator

from aldus_cli.features.records import projects
from aldus_cli.store import codec, state
from aldus_cli.store.database import Vault
from aldus_cli.text.masking import Name, names_in

_SEEN = "names seen"
_BATCH = 2000
_LISTED = "(SELECT value FROM json_each(?1))"
_TEXTS = f"""
SELECT id AS record, text, 0 AS is_name FROM record WHERE id IN {_LISTED}
UNION SELECT record, quote, 0 FROM evidence WHERE record IN {_LISTED}
UNION SELECT record, text, 0 FROM note WHERE record IN {_LISTED}
UNION SELECT id, reason, 0 FROM decision WHERE id IN {_LISTED} AND reason IS NOT NULL
UNION SELECT id, waiting_on, 1 FROM commitment WHERE id IN {_LISTED} AND waiting_on IS NOT NULL
"""


def known(vault: Vault) -> list[Name]:
    _catch_up(vault)
    named = [Name(row["type"], row["value"]) for row in vault.rows("SELECT DISTINCT type, value FROM name")]
    for project in projects.load(vault):
        named += [*(Name("project", name) for name in (project.name, *project.aliases)), *names_in(project.brief or "")]
    return named


def _catch_up(vault: Vault) -> None:
    with vault.snapshot():
        seen, latest = state.get(vault, _SEEN), vault.value("SELECT value FROM counter WHERE name = 'changeset'")
        if seen == latest:
            return
        changed = "SELECT DISTINCT owner AS id FROM change WHERE changeset > ?"
        rows = vault.rows("SELECT id FROM record") if seen is None else vault.rows(changed, [seen])
    uuids = [row["id"] for row in rows]
    # In batches, so that other writers get their turn over a large vault.
    for start in range(0, len(uuids), _BATCH):
        with vault.transaction():
            for found in list(_found(vault, uuids[start : start + _BATCH])):
                vault.run("INSERT OR IGNORE INTO name VALUES (?, ?, ?)", found)
    state.put(vault, _SEEN, latest)


def _found(vault: Vault, uuids: list[str]) -> Iterator[tuple[str, str, str]]:
    for row in vault.rows(_TEXTS, [codec.as_json(uuids)]):
        names = [Name("person", row["text"])] if row["is_name"] else names_in(row["text"])
        yield from ((row["record"], *name) for name in names)
