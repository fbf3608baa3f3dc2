"""Reading our own export. It is first built into a vault in memory, whose schema checks it and brings it up to date."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from aldus_cli.core.domain.errors import AldusError, InvalidInput, NewerFormat, Refused
from aldus_cli.core.erasure import journal, scrubbing
from aldus_cli.core.exchange import vetting
from aldus_cli.core.exchange.formats import check_depth
from aldus_cli.core.exchange.json_export import TABLES, VERSION
from aldus_cli.core.vault import migrations
from aldus_cli.core.vault.database import Row, Vault
from aldus_cli.core.vault.statements import insert_rows
from aldus_cli.core.workspace import Workspace

# A file can be edited, so it may take nothing on trust: no scope, no approval and no action under way.
_DISARM = (
    """UPDATE permission SET deleted_at = ?1
    WHERE deleted_at IS NULL AND value > iif(id = 'ceiling', 2, id = 'calendar.read')""",
    "UPDATE action SET status = 'expired', lease = NULL WHERE status = 'running' AND ?1 IS NOT NULL",
    "UPDATE action SET approvals = 0 WHERE status = 'waiting' AND ?1 IS NOT NULL",
)
_HIGHEST = ("record", "input", "changeset")


@contextmanager
def staged(ws: Workspace, text: str, *, despite_purge: bool) -> Iterator[tuple[Vault, int]]:
    """The file as a vault, and how many of its records were held back as erased."""
    schema, tables = _parsed(text)
    with closing(Vault(Path(":memory:"), os.urandom(32))) as vault:
        try:
            _fill(vault, schema, tables)
            vetting.vet(replace(ws, vault=vault))
        except (
            AldusError,
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ) as error:
            cause = (
                str(error) if isinstance(error, AldusError) else f"a value in it cannot be read: {type(error).__name__}"
            )
            raise InvalidInput(f"The export is damaged, so nothing was imported. {cause}") from None
        had_records = vault.value("SELECT 1 FROM record")
        held_back = scrubbing.apply_journal(vault, ws.settings.data_dir, despite_purge=despite_purge)
        is_emptied = had_records and not vault.value("SELECT 1 FROM record")
        if is_emptied and not despite_purge and journal.read(ws.settings.data_dir, "purged"):
            raise Refused("That export is from before a purge. To bring it back on purpose, add --despite-purge.")
        yield vault, held_back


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


def _parsed(text: str) -> tuple[int, dict[str, Any]]:
    check_depth(text)
    try:
        export = json.loads(text)
    except ValueError as error:
        where = (
            f"Line {error.lineno}: {error.msg.lower()}"
            if isinstance(error, json.JSONDecodeError)
            else "A number is too long"
        )
        raise InvalidInput(f"{where}. The export is not valid JSON, so nothing was imported.") from None
    fields = export if isinstance(export, dict) else {}
    version, schema, tables = (fields.get(name) for name in ("version", "schema", "tables"))
    if type(version) is not int or type(schema) is not int or schema < 1 or not isinstance(tables, dict):
        raise InvalidInput("That is not a file from `aldus export`. For Taskwarrior's, add --format taskwarrior.")
    if version > VERSION or schema > len(migrations.SCRIPTS):
        raise NewerFormat("That export comes from a newer release of Aldus. Upgrade Aldus to import it.")
    return schema, tables


def _fill(vault: Vault, schema: int, tables: dict[str, Any]) -> None:
    vault.run("PRAGMA foreign_keys = OFF")
    migrations.apply(vault, migrations.SCRIPTS[:schema])
    with vault.transaction():
        for name in (name for name in TABLES if tables.get(name)):
            insert_rows(vault, name, _checked(vault, name, tables[name]), replacing=name == "counter")
    migrations.apply(vault)
    if broken := vault.row("PRAGMA foreign_key_check"):
        raise InvalidInput(f"A row of its table {broken['table']} names a {broken['parent']} that it does not have.")
    for name in _HIGHEST:
        vault.run(
            f"UPDATE counter SET value = max(value, (SELECT coalesce(max(number), 0) FROM {name})) WHERE name = ?",
            [name],
        )
    vault.run("PRAGMA foreign_keys = ON")


def _checked(vault: Vault, table: str, rows: list[Row]) -> list[Row]:
    """Names from the file become part of a statement, so only the table's own are let through."""
    columns = {row["name"] for row in vault.rows("SELECT name FROM pragma_table_info(?)", [table])}
    if any(row.keys() != rows[0].keys() for row in rows) or not columns >= rows[0].keys():
        raise InvalidInput(f"Its table {table} has other columns than it should.")
    return rows
