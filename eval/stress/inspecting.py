"""Looking into a vault's files. These open a connection, so they are for a fork: see `Place.call`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from aldus_cli import AldusError
from aldus_cli.store import integrity, migrations, vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.exports.export import TABLES
from eval.stress.processes import here

Contents = Counter[tuple[str, str]]

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# They only say that the scratch user has no crontab and no recent backup.
_MAY_WARN = ("cron", "backup")
_NUMBERS = "SELECT number FROM record UNION ALL SELECT number FROM action WHERE number IS NOT NULL"
_NEVER = {
    "an id is used twice": f"SELECT number FROM ({_NUMBERS}) GROUP BY number HAVING count(*) > 1",
    "an id is past its counter": f"SELECT * FROM ({_NUMBERS}), counter WHERE name = 'record' AND number > value",
    "an input is not filed": "SELECT number FROM input WHERE NOT filed",
    "an action is still running": "SELECT serial FROM action WHERE status = 'running'",
    "an erasure is still owed": "SELECT name FROM state WHERE name = 'unscrubbed'",
    "a record is not in the log": "SELECT number FROM record WHERE id NOT IN (SELECT row_id FROM change)",
}


def key_of(home: Path) -> bytes:
    return bytes.fromhex((home / "vault.key").read_text())


def opened(home: Path, path: Path | None = None) -> closing[Vault]:
    """Without the mending that a command does first."""
    return closing(Vault(path or home / "vault.db", key_of(home)))


def contents(home: Path) -> Contents:
    """Every row but the projections', without the UUIDs, in which alone two runs of a command differ."""
    with opened(home) as vault:
        rows = ((table, row) for table in TABLES for row in vault.rows(f'SELECT * FROM "{table}"'))
        return Counter((table, _UUID.sub("*", json.dumps(row, sort_keys=True))) for table, row in rows)


def difference(found: Contents, wanted: Contents) -> str:
    extra, missing = (dict(Counter(table for table, _ in rows)) for rows in (found - wanted, wanted - found))
    return f"extra rows {extra}, missing rows {missing}"


def files(folder: Path) -> dict[str, bytes]:
    """Those that hold something. The log's shared memory and its base do not: they are made anew."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(("-shm", "-base")))
    return {str(path.relative_to(folder)): data for path in paths if (data := path.read_bytes())}


def unsound(home: Path, *, may_warn: tuple[str, ...] = ()) -> Iterator[str]:
    """What is wrong once one command has had the chance to finish what others left."""
    if (outcome := here("log")).code:
        yield f"the vault does not open: {outcome}"
        return
    for check in json.loads(here("doctor", "--json").out):
        if check["status"] == "failed" or (check["status"] == "warning" and check["name"] not in _MAY_WARN + may_warn):
            yield f"doctor: {check['name']}: {check['detail']}"
    with opened(home) as vault:
        yield from (what for what, query in _NEVER.items() if vault.row(query))
    yield from bad_copies(home)


def bad_copies(home: Path) -> Iterator[str]:
    for path in (*vault_folder.kept_copies(home), *vault_folder.before_migrations(home)):
        if not path.name.startswith("damaged") and not _is_whole(home, path):
            yield f"the copy {path.name} is not whole"


def traces(word: str, home: Path, notes: Path) -> Iterator[str]:
    """The files in which the key's holder can read the word."""
    for path in (home / "vault.db", *vault_folder.kept_copies(home), *vault_folder.before_migrations(home)):
        with opened(home, path) as vault:
            tables = vault.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
            if any(word in str(vault.rows(f'SELECT * FROM "{table["name"]}"')) for table in tables):
                yield path.name
    yield from (name for name, data in files(notes).items() if word in name or word.encode() in data)


def _is_whole(home: Path, path: Path) -> bool:
    try:
        with opened(home, path) as copy:
            return not integrity.faults(copy) and migrations.version(copy) > 0
    except AldusError:
        return False
