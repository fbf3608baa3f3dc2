"""Reading our own export. It is first built into a scratch vault, whose schema checks it and brings it up to date.

Its values are then vetted, since one that the schema lets through and the program cannot use would fail every later
command.
"""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, datetime
from typing import Any, NamedTuple, get_args

from aldus_cli.model import repeat_words, rrules
from aldus_cli.model.anchors import Side
from aldus_cli.model.errors import AldusError, InvalidInput, NewerFormat, Refused, StorageError, VaultDamaged
from aldus_cli.model.fields import TIMES, Field, Type, declared
from aldus_cli.model.imports import Imported
from aldus_cli.model.records import CLASSES, Commitment, field_in
from aldus_cli.model.recurrence import DATES, restore_key
from aldus_cli.model.times import LAST_DAY, SHORTEST_STEP, Unit
from aldus_cli.store import codec, migrations, privacy, projects, records, state
from aldus_cli.store import tables as m
from aldus_cli.store.catalog import Treatment
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.erasure import journal, scrub
from aldus_cli.store.exports import tally
from aldus_cli.store.exports.export import TABLES, VERSION
from aldus_cli.store.files import draft_of
from aldus_cli.store.index import upkeep
from aldus_cli.store.vault_folder import IMPORT
from aldus_cli.store.workspace import Workspace

_FIRST_DAY = date(1000, 1, 1)
_MOST_MINUTES = 10**9
_LARGEST = 2**53  # far from where adding to it overflows, and exact in any reader of JSON
_RESTORED = {restore_key(field): field for field in declared(Commitment).values() if field.carried}
_BROKEN_HISTORY = """
SELECT 1 FROM changeset JOIN changeset AS target ON target.id = changeset.target WHERE target.kind <> 'command' LIMIT 1
"""

# A file can be edited, so it may take nothing on trust: no scope, no approval and no action under way.
_DISARM = (
    """UPDATE permission SET deleted_at = ?1
    WHERE deleted_at IS NULL AND value > iif(id = 'ceiling', 2, id = 'calendar.read')""",
    "UPDATE action SET status = 'expired', lease = NULL WHERE status = 'running' AND ?1 IS NOT NULL",
    "UPDATE action SET approvals = 0 WHERE status = 'waiting' AND ?1 IS NOT NULL",
)
_HIGHEST = ("record", "input", "changeset", "work")
_UNUSABLE = (AldusError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
# Nothing in it need survive a failure. Its key is made for it and never stored.
_SCRATCH = ("journal_mode = OFF", "synchronous = OFF", "foreign_keys = OFF")
# Room for the indexes, which are written all over, and not for every page.
CACHE_MIB = 24
_one_at_a_time = threading.Lock()  # the scratch file is named by the process


def vet(ws: Workspace) -> None:
    """`ws.vault` is the staged file."""
    vault = ws.vault
    for table in TABLES:
        for row in vault.each_row(table):
            _check(table, row)
    _check_history(vault)
    loaded = sum(1 for kind in CLASSES.values() for _ in records.each(ws, kind))
    if loaded != vault.value("SELECT count(*) FROM record WHERE deleted_at IS NULL"):
        raise InvalidInput("One of its records lacks its details.")


def _check_history(vault: Vault) -> None:
    """An undo writes the old values back and a redo the new, so they must be as good as the rows' own."""
    if vault.value(_BROKEN_HISTORY):
        raise InvalidInput("Its history undoes something that is no command.")
    exists = " ".join(f"WHEN '{name}' THEN row_id IN (SELECT id FROM \"{name}\")" for name in m.LOGGED)
    if vault.value(f"SELECT 1 FROM change WHERE NOT CASE table_name {exists} ELSE 0 END LIMIT 1"):
        raise InvalidInput("Its history names a table or a row that there is not.")
    columns = {table: {row["name"] for row in vault.rows(f'PRAGMA table_info("{table}")')} for table in m.LOGGED}
    for change in vault.each_row("change"):
        table, new = change["table_name"], json.loads(change["new"])
        old = json.loads(change["old"]) if change["old"] else new
        if not new.keys() <= old.keys() <= columns[table] - {"id"}:
            raise InvalidInput(f"Its history names a column that {table} does not have.")
        for values in (old, new) if change["old"] else (new,):
            _check(table, values)


def _check(table: str, row: Row) -> None:
    for column, value in row.items():
        if value is not None and not _is_usable(table, column, value):
            raise InvalidInput(f"Its table {table} has a value for {column} that Aldus cannot use.")


def _is_usable(table: str, column: str, value: Any) -> bool:
    if field := field_in(table, column):
        test = _BY_TYPE.get(field.type)
    else:
        test = _TESTS.get(f"{table}.{column}") or _TESTS.get(column) or (_is_when if column.endswith("_at") else None)
    try:
        return test(value) if test else isinstance(value, str) or abs(value) < _LARGEST
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        return False


def _is_day(text: str) -> bool:
    return _FIRST_DAY <= (day := date.fromisoformat(text)) <= LAST_DAY and str(day) == text


def _is_when(text: str) -> bool:
    return _is_day(text[:10]) and (len(text) == 10 or codec.stored(datetime.fromisoformat(text)) == text)


def _are_texts(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(one, str) for one in values)


def _is_repeat(text: str) -> bool:
    rule = codec.repeat(text)
    counts = (rule.every, *(n for n in (rule.count, rule.quota, rule.quota_minutes) if n is not None))
    bounds = (
        (counts, 1, 999_999),
        ((*rule.weekdays, rule.week_start, *(day for _, days in rule.places for day in days)), 0, 6),
        (rule.months, 1, 12),
        (rule.month_days, -31, 31),
        ((rule.nth or 0, *(nth for nth, _ in rule.places)), -366, 366),
        (() if rule.step is None else (rule.step,), SHORTEST_STEP, 999_999),
    )
    is_in_range = all(type(n) is int and low <= n <= high for numbers, low, high in bounds for n in numbers)
    is_known = rule.unit in get_args(Unit) and 0 not in rule.month_days and isinstance(rule.holidays, str | None)
    is_known &= all(len(days) == 2 for days in rule.breaks) and (rule.at is not None or not rule.is_several_a_day)
    is_known &= rule.pattern is None or (
        (read := rrules.read(rule.pattern, date.fromisoformat)) is not None and read.pattern == rule.pattern
    )
    return is_in_range and is_known and bool(repeat_words.describe(rule, "en"))


def _is_series(text: str) -> bool:
    series = codec.series(text)
    return (
        all(_is_day(when.isoformat()[:10]) for when in (series.day, *series.dates.values()))
        and all(type(n) is int and 0 <= n < 500_000 for n in (series.met, series.hidden))
        and series.dates.keys() <= set(DATES)
        and all(isinstance(name, str | None) for name in (series.zone, series.first))
        and all(_can_restore(_RESTORED[name], value) for name, value in series.restore.items())
    )


def _is_offset(text: str) -> bool:
    one = codec.offset(text)
    counts = (one.minutes or 0, one.months, one.days, one.weekday or 0, one.apart or 0)
    is_known = one.side in get_args(Side) and isinstance(one.event, str | None)
    is_dated = one.counted_from is None or _is_day(one.counted_from.isoformat()[:10])
    return is_known and is_dated and all(type(n) is int and 0 <= n < _MOST_MINUTES for n in counts)


def _can_restore(field: Field, value: Any) -> bool:
    if value is None:
        return field.optional
    if field.type in TIMES:
        return _is_day(datetime.fromisoformat(value).isoformat()[:10])
    if field.type == Type.CHOICE:
        return value in list(field.choices)
    if field.type in (Type.TAGS, Type.ALARMS):
        return _are_texts(value) if field.type == Type.TAGS else codec.are_alarms(value)
    return isinstance(value, str if field.type in (Type.TEXT, Type.PROJECT, Type.ZONE) else int)


_BY_TYPE: dict[Type, Callable[[Any], bool]] = {
    **dict.fromkeys(TIMES, _is_when),
    Type.DAY: _is_day,
    Type.MINUTES: lambda minutes: minutes < _MOST_MINUTES,
    Type.OPTIONS: lambda text: all(_are_texts(pair) and len(pair) == 2 for pair in json.loads(text)),
    Type.REPEAT: _is_repeat,
    Type.SERIES: _is_series,
    Type.ALARMS: codec.are_alarms,
    Type.OFFSET: _is_offset,
}
# For the columns that hold no field of a record.
_TESTS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("subjects", "targets", "finding.sentences"), lambda text: _are_texts(json.loads(text))),
    **dict.fromkeys(("details", "pass.sentences"), lambda text: isinstance(json.loads(text), dict)),
}


class Entry(NamedTuple):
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
    ws: Workspace, parts: Iterable[Entry | Rows], try_out: Callable[[Workspace], None], *, despite_purge: bool
) -> Iterator[tuple[Vault, int]]:
    """The file as a vault, and how many of its records were held back as erased.

    `try_out` reads that vault as the features will, and whatever it raises counts as damage.
    """
    folder = ws.settings.data_dir
    with _one_at_a_time, draft_of(folder / IMPORT) as path, closing(Vault(path, os.urandom(32))) as vault:
        for pragma in _SCRATCH:
            vault.run(f"PRAGMA {pragma}")
        with vault.roomy(CACHE_MIB):
            _fill(vault, parts)
            with _as_damage():
                _complete(vault)
                vet(scratch := replace(ws, vault=vault))
                try_out(scratch)
        had_records = vault.exists(m.Record.select())
        held_back = scrub.apply_journal(vault, folder, despite_purge=despite_purge)
        is_emptied = had_records and not vault.exists(m.Record.select())
        if is_emptied and not despite_purge and journal.read(folder, "purged"):
            raise Refused("That export is from before a purge. To bring it back on purpose, add --despite-purge.")
        privacy.replay_journal(vault, folder, ws.vault)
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
    upkeep.rebuild(vault, ws.zone)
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
    notes = ["What you allowed assistants and models is not imported. Set it again: aldus permissions, aldus autonomy"]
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


def _fill(vault: Vault, parts: Iterable[Entry | Rows]) -> None:
    """Rows that come before the file has said which schema they are in wait in a table of their own."""
    said: dict[str, Any] = {}
    columns: dict[str, set[str]] | None = None
    with vault.transaction():
        vault.run("CREATE TABLE early (name, rows)")
        for part in parts:
            if isinstance(part, Entry):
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
