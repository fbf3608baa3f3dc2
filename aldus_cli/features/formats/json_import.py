"""Reading our own export. It is first built into a scratch vault, whose schema checks it and brings it up to date."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from aldus_cli.features.erasure import journal, scrubbing
from aldus_cli.features.formats import tally, vetting
from aldus_cli.features.formats.json_export import TABLES, VERSION
from aldus_cli.features.formats.result import Imported
from aldus_cli.features.records import projects
from aldus_cli.model.errors import AldusError, InvalidInput, NewerFormat, Refused, StorageError, VaultDamaged
from aldus_cli.store import codec, migrations, state
from aldus_cli.store import tables as m
from aldus_cli.store.catalog import Treatment
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.files import draft_of
from aldus_cli.store.index import keeping
from aldus_cli.store.privacy import journal as privacy
from aldus_cli.store.workspace import Workspace

# A file can be edited, so it may take nothing on trust: no scope, no approval and no action under way.
_DISARM = (
    """UPDATE permission SET deleted_at = ?1
    WHERE deleted_at IS NULL AND value > iif(id = 'ceiling', 2, id = 'calendar.read')""",
    "UPDATE action SET status = 'expired', lease = NULL WHERE status = 'running' AND ?1 IS NOT NULL",
    "UPDATE action SET approvals = 0 WHERE status = 'waiting' AND ?1 IS NOT NULL",
)
_HIGHEST = ("record", "input", "changeset")
_UNUSABLE = (AldusError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
# Nothing in it need survive a failure. Its key is made for it and never stored.
_SCRATCH = ("journal_mode = OFF", "synchronous = OFF", "foreign_keys = OFF")
# Room for the indexes, which are written all over, and not for every page.
CACHE_MIB = 24
_one_at_a_time = threading.Lock()  # the scratch file is named by the process


class Field(NamedTuple):
    name: str
    value: Any


class Rows(NamedTuple):
    table: str
    rows: list[Row]


def not_ours() -> InvalidInput:
    return InvalidInput("That is not a file from `aldus export`. For Taskwarrior's, add --format taskwarrior.")


def damaged(cause: str) -> InvalidInput:
    return InvalidInput(f"The export is damaged, so nothing was imported. {cause}")


@contextmanager
def staged(
    ws: Workspace, parts: Iterable[Field | Rows], try_out: Callable[[Workspace], None], *, despite_purge: bool
) -> Iterator[tuple[Vault, int]]:
    """The file as a vault, and how many of its records were held back as erased.

    `try_out` reads that vault as the features will, and whatever it raises counts as damage.
    """
    folder = ws.settings.data_dir
    with _one_at_a_time, draft_of(folder / "import") as path, closing(Vault(path, os.urandom(32))) as vault:
        for pragma in _SCRATCH:
            vault.run(f"PRAGMA {pragma}")
        with vault.roomy(CACHE_MIB):
            _fill(vault, parts)
            with _as_damage():
                _complete(vault)
                vetting.vet(scratch := replace(ws, vault=vault))
                try_out(scratch)
        had_records = vault.exists(m.Record.select())
        held_back = scrubbing.apply_journal(vault, folder, despite_purge=despite_purge)
        is_emptied = had_records and not vault.exists(m.Record.select())
        if is_emptied and not despite_purge and journal.read(folder, "purged"):
            raise Refused("That export is from before a purge. To bring it back on purpose, add --despite-purge.")
        privacy.replay(vault, folder, ws.vault)
        yield vault, held_back


def is_new(vault: Vault) -> bool:
    return not vault.value("SELECT sum(value) FROM counter")


def adopt(ws: Workspace, staged: Vault, progress: Callable[[int, int], object]) -> Imported:
    """Row for row, so ids and history are as they were. That leaves no changeset of its own to undo."""
    vault = ws.vault
    vault.run("PRAGMA defer_foreign_keys = ON")
    done, total = 0, sum(staged.value(f'SELECT count(*) FROM "{table}"') for table in TABLES)
    for table in TABLES:
        for page in staged.pages(table):
            vault.insert_rows(table, page, replacing=table == "counter" or m.TABLES[table].treatment is Treatment.UNION)
            progress(done := done + len(page), total)
    keeping.rebuild(vault, ws.zone)
    state.put(vault, state.UNSCREENED, True)  # these rows have passed no guard
    return replace(tally.counted(ws), projects=tuple(project.name for project in projects.load(vault)))


def disarm(vault: Vault, now: datetime) -> list[str]:
    """Returns what the user should be told of it."""
    before = vault.value("SELECT count(*) FROM permission WHERE deleted_at IS NULL")
    for statement in _DISARM:
        vault.run(statement, [codec.stored(now)])
    vault.run("DELETE FROM enrichment WHERE status <> 'done'")
    # What was typed elsewhere goes to this vault's model only with `enrich --earlier`.
    vault.run("INSERT OR IGNORE INTO enrichment (input, status) SELECT id, 'skipped' FROM input")
    notes = ["Scopes and the ceiling are not imported. Grant them again: aldus permissions"]
    notes *= before != vault.value("SELECT count(*) FROM permission WHERE deleted_at IS NULL")
    if vault.rows(m.Calendar.update(deleted_at=now).where(m.Calendar.deleted_at.is_null()).returning(m.Calendar.id)):
        notes.append("An export holds no calendar's address. Add them again: aldus calendar add SOURCE")
    return notes


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except _UNUSABLE as error:
        if type(error) is StorageError:
            raise
        is_ours = isinstance(error, AldusError) and not isinstance(error, VaultDamaged)
        raise damaged(str(error) if is_ours else f"A value in it cannot be read: {type(error).__name__}.") from None


def _fill(vault: Vault, parts: Iterable[Field | Rows]) -> None:
    """Rows that come before the file has said which schema they are in wait in a table of their own."""
    said: dict[str, Any] = {}
    columns: dict[str, set[str]] | None = None
    with vault.transaction():
        vault.run("CREATE TABLE early (name, rows)")
        for part in parts:
            if isinstance(part, Field):
                said |= {part.name: part.value} if part.name in ("version", "schema") else {}
                if columns is None and len(said) == 2:
                    columns = _prepare(vault, **said)
            elif columns is not None:
                _insert(vault, columns, part)
            elif part.table in TABLES:
                vault.run("INSERT INTO early VALUES (?, ?)", [part.table, json.dumps(part.rows)])
        if columns is None:
            raise not_ours()
        while early := vault.row("DELETE FROM early WHERE rowid = (SELECT min(rowid) FROM early) RETURNING *"):
            _insert(vault, columns, Rows(early["name"], json.loads(early["rows"])))
        vault.run("DROP TABLE early")


def _prepare(vault: Vault, version: Any, schema: Any) -> dict[str, set[str]]:
    """Returns the columns of each table."""
    if type(version) is not int or type(schema) is not int or schema < 1:
        raise damaged("Its version and its schema must be whole numbers, as Aldus wrote them.")
    if version > VERSION:
        raise NewerFormat("That export comes from a newer release of Aldus. Upgrade Aldus to import it.")
    migrations.require_known(schema, "That export")
    migrations.apply(vault, schema)
    query = "SELECT name FROM pragma_table_info(?)"
    return {table: {row["name"] for row in vault.rows(query, [table])} for table in TABLES}


def _insert(vault: Vault, columns: dict[str, set[str]], part: Rows) -> None:
    """Names from the file become part of a statement, so only the table's own are let through."""
    if (table := part.table) not in columns:
        return
    if any(row.keys() != columns[table] for row in part.rows):
        raise damaged(f"Its table {table} has other columns than it should.")
    with _as_damage():
        vault.insert_rows(table, part.rows, replacing=table == "counter")


def _complete(vault: Vault) -> None:
    migrations.apply(vault)
    if broken := vault.row("SELECT * FROM pragma_foreign_key_check LIMIT 1"):
        raise InvalidInput(f"A row of its table {broken['table']} names a {broken['parent']} that it does not have.")
    for name in _HIGHEST:
        vault.run(
            f"UPDATE counter SET value = max(value, (SELECT coalesce(max(number), 0) FROM {name})) WHERE name = ?",
            [name],
        )
    vault.run("PRAGMA foreign_keys = ON")
