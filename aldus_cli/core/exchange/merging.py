"""Taking a staged export into the vault: whole if the vault is new, and otherwise the records that it lacks."""

from collections.abc import Callable

from aldus_cli.core.exchange.json_export import TABLES
from aldus_cli.core.exchange.result import Imported
from aldus_cli.core.index import keeping
from aldus_cli.core.records import projects
from aldus_cli.core.vault import codec
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.vault.database import Row, Vault
from aldus_cli.core.vault.statements import insert_rows
from aldus_cli.core.workspace import Workspace

_OF_A_RECORD = {"commitment": "id", "thought": "id", "decision": "id", "memory": "id", "question": "id"}
_OF_A_RECORD |= dict.fromkeys(("evidence", "tag", "note", "work", "link", "correction"), "record")
_COUNTS = """
SELECT count(*) AS added, count(*) FILTER (WHERE state = 'open') AS open,
    count(*) FILTER (WHERE state = 'open' AND repeat IS NOT NULL) AS repeating,
    count(*) FILTER (WHERE state = 'open' AND snoozed_until > ?2) AS snoozed,
    count(*) FILTER (WHERE state = 'completed') AS completed, count(*) FILTER (WHERE state = 'cancelled') AS cancelled
FROM record LEFT JOIN commitment ON commitment.id = record.id AND type = 'commitment'
WHERE deleted_at IS NULL AND record.id IN (SELECT value FROM json_each(?1))
"""


def is_new(vault: Vault) -> bool:
    return not vault.value("SELECT sum(value) FROM counter")


def adopt(ws: Workspace, staged: Vault) -> Imported:
    """Row for row, so ids and history are as they were. That leaves no changeset of its own to undo."""
    vault = ws.vault
    vault.run("PRAGMA defer_foreign_keys = ON")
    for table in TABLES:
        insert_rows(
            vault,
            table,
            staged.rows(f'SELECT * FROM "{table}" ORDER BY rowid'),
            replacing=table in ("counter", "erased"),
        )
    keeping.rebuild(vault, ws.zone)
    names = tuple(project.name for project in projects.load(vault))
    return _counted(ws, [row["id"] for row in staged.rows("SELECT id FROM record")], 0, names)


def merge(ws: Workspace, changes: Changes, staged: Vault, progress: Callable[[int, int], object]) -> Imported:
    """A record that the vault has, even as deleted, stays as the vault has it."""
    vault, before = ws.vault, {project.name for project in projects.load(ws.vault)}
    vault.run("PRAGMA defer_foreign_keys = ON")
    offered = staged.rows("SELECT * FROM record WHERE deleted_at IS NULL ORDER BY number")
    new = {row["id"]: row for row in offered if not _has(vault, "record", row["id"])}
    revived = _revive(changes, [row["id"] for row in offered if row["id"] not in new])
    homes = _projects(changes, staged)
    is_first = not vault.value("SELECT value FROM counter WHERE name = 'record'")
    for done, row in enumerate(new.values(), 1):
        number = row["number"] if is_first else vault.next_number("record")
        changes.insert(m.Record, **row | {"number": number, "project": homes.get(row["project"])})
        changes.about(row["id"])
        progress(done, len(new))
    vault.run(
        "UPDATE counter SET value = max(value, (SELECT coalesce(max(number), 0) FROM record)) WHERE name = 'record'"
    )
    for table, column in _OF_A_RECORD.items():
        for row in staged.rows(f"SELECT * FROM {table} ORDER BY rowid"):
            if row[column] in new and not row.get("deleted_at") and (kept := _without_loose_ends(vault, row)):
                changes.insert(m.LOGGED[table], **kept)
    _bring_inputs(vault, staged)
    names = tuple(project.name for project in projects.load(vault) if project.name not in before)
    return _counted(ws, [*new, *revived], len(offered) - len(new) - len(revived), names)


def _revive(changes: Changes, uuids: list[str]) -> list[str]:
    """Those that an earlier import brought and `undo` took back. Their rows are all there, as tombstones."""
    query = """SELECT table_name, row_id, owner FROM change JOIN changeset ON number = changeset
        WHERE actor = 'import' AND undone AND old IS NULL AND owner IN (
            SELECT record.id FROM json_each(?) JOIN record ON record.id = value WHERE deleted_at IS NOT NULL
        )"""
    rows = changes.vault.rows(query, [codec.as_json(uuids)])
    for row in rows:
        if issubclass(table := m.LOGGED[row["table_name"]], m.Removable):
            changes.update(table, row["row_id"], deleted_at=None, **_home_of(changes, row))
            changes.about(row["owner"])
    return list({row["owner"] for row in rows})


def _home_of(changes: Changes, change: Row) -> Row:
    """The undo may have taken a record's project too."""
    query = "SELECT name FROM record JOIN project ON project.id = project WHERE record.id = ?"
    name = changes.vault.value(query, [change["row_id"]]) if change["table_name"] == "record" else None
    return {"project": projects.ensure(changes, name).uuid} if name else {}


def _projects(changes: Changes, staged: Vault) -> dict[str | None, str]:
    """By its UUID in the file, each project's here. One of the same name or UUID is the same project."""
    homes: dict[str | None, str] = {}
    own = projects.load(changes.vault)
    for theirs in projects.load(staged):
        if known := next((one for one in own if one.uuid == theirs.uuid), None) or projects.find(own, theirs.name):
            homes[theirs.uuid] = known.uuid
            continue
        fields = {"name": theirs.name, "brief": theirs.brief, "archived": theirs.archived, "created_at": changes.now}
        homes[theirs.uuid] = uuid = changes.insert(m.Project, **fields)
        for alias in (alias for alias in theirs.aliases if not projects.find(own, alias)):
            changes.insert(m.Alias, project=uuid, name=alias)
    return homes


def _without_loose_ends(vault: Vault, row: Row) -> Row | None:
    """What it points at may be a deleted record, which is not brought."""
    if row.get("target") and not _has(vault, "record", row["target"]):
        return None
    return row | {
        name: None for name in ("about", "conflicts_with") if row.get(name) and not _has(vault, "record", row[name])
    }


def _bring_inputs(vault: Vault, staged: Vault) -> None:
    wanted = "SELECT input FROM record UNION SELECT input FROM evidence EXCEPT SELECT id FROM input"
    missing = codec.as_json(row["input"] for row in vault.rows(wanted))
    for row in staged.rows(
        "SELECT * FROM input WHERE id IN (SELECT value FROM json_each(?)) ORDER BY number", [missing]
    ):
        insert_rows(vault, "input", [row | {"number": vault.next_number("input"), "filed": 1}])
        insert_rows(vault, "enrichment", [{"input": row["id"], "status": "skipped"}])


def _has(vault: Vault, table: str, uuid: str) -> bool:
    return bool(vault.value(f"SELECT 1 FROM {table} WHERE id = ?", [uuid]))


def _counted(ws: Workspace, uuids: list[str], known: int, names: tuple[str, ...]) -> Imported:
    counts = ws.vault.rows(_COUNTS, [codec.as_json(uuids), str(ws.now().date())])[0]
    return Imported(format="json", already_there=known, projects=names, **counts)
