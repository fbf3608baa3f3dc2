"""Reading our own export. It is first built into a scratch vault, whose schema checks it and brings it up to date."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from aldus_cli.features.erasure import journal, scrubbing
from aldus_cli.features.formats import tally, vetting
from aldus_cli.features.formats.json_export import TABLES, VERSION
from aldus_cli.features.formats.json_stream import Field, Reader, Rows, damaged, not_ours
from aldus_cli.features.formats.result import Imported
from aldus_cli.features.records import projects
from aldus_cli.model.errors import AldusError, InvalidInput, NewerFormat, Refused, StorageError, VaultDamaged
from aldus_cli.store import migrations, state
from aldus_cli.store.database import Vault
from aldus_cli.store.files import draft_of
from aldus_cli.store.index import keeping
from aldus_cli.store.privacy import journal as privacy
from aldus_cli.store.statements import insert_rows, pages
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
_CACHE_KIB = 24 * 1024
_one_at_a_time = threading.Lock()  # the scratch file is named by the process


@contextmanager
def staged(ws: Workspace, reader: Reader, *, despite_purge: bool) -> Iterator[tuple[Vault, int]]:
    """The file as a vault, and how many of its records were held back as erased."""
    folder = ws.settings.data_dir
    with _one_at_a_time, draft_of(folder / "import") as path, closing(Vault(path, os.urandom(32))) as vault:
        for pragma in _SCRATCH:
            vault.run(f"PRAGMA {pragma}")
        with cached(vault):
            _fill(vault, reader)
            with _as_damage():
                _complete(vault)
                vetting.vet(replace(ws, vault=vault))
        had_records = vault.value("SELECT 1 FROM record LIMIT 1")
        held_back = scrubbing.apply_journal(vault, folder, despite_purge=despite_purge)
        is_emptied = had_records and not vault.value("SELECT 1 FROM record LIMIT 1")
        if is_emptied and not despite_purge and journal.read(folder, "purged"):
            raise Refused("That export is from before a purge. To bring it back on purpose, add --despite-purge.")
        privacy.replay(vault, folder, ws.vault)
        yield vault, held_back


@contextmanager
def cached(vault: Vault) -> Iterator[None]:
    """Room for the indexes, which are written all over. `Vault.roomy` would hold every page."""
    usual = vault.value("PRAGMA cache_size")
    vault.run(f"PRAGMA cache_size = -{_CACHE_KIB}")
    try:
        yield
    finally:
        vault.run(f"PRAGMA cache_size = {usual}")


def is_new(vault: Vault) -> bool:
    return not vault.value("SELECT sum(value) FROM counter")


def adopt(ws: Workspace, staged: Vault, progress: Callable[[int, int], object]) -> Imported:
    """Row for row, so ids and history are as they were. That leaves no changeset of its own to undo."""
    vault = ws.vault
    vault.run("PRAGMA defer_foreign_keys = ON")
    done, total = 0, sum(staged.value(f'SELECT count(*) FROM "{table}"') for table in TABLES)
    for table in TABLES:
        for page in pages(staged, table):
            insert_rows(vault, table, page, replacing=table in ("counter", "erased", "imported"))
            progress(done := done + len(page), total)
    keeping.rebuild(vault, ws.zone)
    state.put(vault, state.UNSCREENED, True)  # these rows have passed no guard
    return replace(tally.counted(ws), projects=tuple(project.name for project in projects.load(vault)))


def disarm(vault: Vault, now: str) -> list[str]:
    """Returns what the user should be told of it."""
    before = vault.value("SELECT count(*) FROM permission WHERE deleted_at IS NULL")
    for statement in _DISARM:
        vault.run(statement, [now])
    vault.run("DELETE FROM enrichment WHERE status <> 'done'")
    # What was typed elsewhere goes to this vault's model only with `enrich --earlier`.
    vault.run("INSERT OR IGNORE INTO enrichment (input, status) SELECT id, 'skipped' FROM input")
    notes = ["Scopes and the ceiling are not imported. Grant them again: aldus permissions"]
    notes *= before != vault.value("SELECT count(*) FROM permission WHERE deleted_at IS NULL")
    if vault.rows("UPDATE calendar SET deleted_at = ? WHERE deleted_at IS NULL RETURNING id", [now]):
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


def _fill(vault: Vault, reader: Reader) -> None:
    """Rows that come before the file has said which schema they are in wait in a table of their own."""
    said: dict[str, Any] = {}
    columns: dict[str, set[str]] | None = None
    with vault.transaction():
        vault.run("CREATE TABLE early (name, rows)")
        for part in reader.parts():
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
        insert_rows(vault, table, part.rows, replacing=table == "counter")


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
