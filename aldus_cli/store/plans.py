"""The day's stored slots and risks, and what the planner asks of past work."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

from peewee import JOIN, Function, ModelSelect, Node, fn

from aldus_cli.model.records import Actor, LinkKind, MemoryState, RecordType
from aldus_cli.model.times import When
from aldus_cli.store import agenda, codec
from aldus_cli.store import tables as m
from aldus_cli.store.database import Vault, listed
from aldus_cli.store.workspace import Workspace

_COMPLETED = m.Commitment.state == "completed"
# Work is taken up when its timer first starts or, with no timer, when it is completed. CROSS JOIN fixes the order.
_TAKEN_UP = """
SELECT project.name AS project, minutes, min(at) AS first, max(at) AS last
FROM (
    SELECT commitment.id, minutes, started_at AS at FROM work CROSS JOIN commitment ON commitment.id = work.record
    WHERE work.deleted_at IS NULL AND started_at BETWEEN ?1 AND ?2
    UNION ALL SELECT id, minutes, closed_at FROM commitment WHERE state = 'completed' AND closed_at BETWEEN ?1 AND ?2
) CROSS JOIN record USING (id)
LEFT JOIN project ON project.id = record.project
WHERE record.deleted_at IS NULL GROUP BY record.id ORDER BY last, record.number
"""


class Slot(NamedTuple):
    record: str
    start: datetime
    stop: datetime
    reason: str


class TakenUp(NamedTuple):
    project: str | None
    minutes: int | None
    first: datetime
    last: datetime


def slots(ws: Workspace) -> list[Slot]:
    return [Slot(one.record, one.start, one.stop, one.reason) for one in ws.vault.all(m.Slot.select(), ws.zone)]


def replace_slots(vault: Vault, new: Sequence[Slot]) -> None:
    vault.run(m.Slot.delete())
    vault.insert_all(m.Slot, [slot._asdict() for slot in new])


def count_risks(vault: Vault) -> int:
    return vault.count(m.Risk.select())


def set_risks(vault: Vault, numbers: Iterable[int]) -> None:
    """Only what differs is written."""
    at_risk, given = "SELECT agenda.id FROM json_each(?) CROSS JOIN agenda ON number = value", [codec.as_json(numbers)]
    vault.run(f"DELETE FROM risk WHERE record NOT IN ({at_risk})", given)
    vault.run(f"INSERT OR IGNORE INTO risk {at_risk}", given)


def checksum(*parts: object) -> str:
    """Of what a projection was made from. It keeps none of their words."""
    return blake2b(repr(parts).encode(errors="replace"), digest_size=16).hexdigest()


def last_in_force(vault: Vault) -> int:
    """The number of the latest command that is not undone."""
    query = "SELECT number FROM changeset WHERE kind = 'command' AND NOT undone AND actor <> ? ORDER BY number DESC"
    return int(vault.value(f"{query} LIMIT 1", [Actor.PLANNER.value]) or 0)


def undone_among(vault: Vault, changesets: Iterable[int]) -> set[int]:
    query = m.Changeset.select(m.Changeset.number)
    return set(vault.scalars(query.where(m.Changeset.number.in_(listed(changesets)), m.Changeset.undone)))


def changed_after(vault: Vault, changeset: int) -> set[int]:
    """The ids of the records that a later changeset touched."""
    owners = m.Change.select(m.Change.owner).where(m.Change.changeset > changeset)
    return set(vault.scalars(m.Record.select(m.Record.number).where(m.Record.id.in_(owners))))


def project_names(vault: Vault) -> list[str]:
    return [row["name"] for row in vault.rows("SELECT name FROM project ORDER BY id")]


def worked_since(ws: Workspace, since: datetime) -> dict[int, int]:
    """The minutes of the timers that have started since then, by the id of their open commitment."""
    query = """SELECT agenda.number, sum(unixepoch(coalesce(stopped_at, ?2)) - unixepoch(started_at)) / 60 AS minutes
        FROM work CROSS JOIN agenda ON agenda.id = work.record
        WHERE deleted_at IS NULL AND started_at BETWEEN ?1 AND ?2 GROUP BY 1"""
    return {
        row["number"]: row["minutes"] for row in ws.vault.rows(query, [codec.stored(since), codec.stored(ws.now())])
    }


def maybe_over(ws: Workspace, most_windows: int) -> list[int]:
    """Open work whose fixed time may have passed, and the foremost with no deadline whose window may have.

    Days and instants compare as text, so it gives more.
    """
    now = ws.now()
    begun = "SELECT number FROM agenda WHERE kind = 'task' AND window_start < ?1 AND NOT repeats"
    query = f"""{begun} AND length(window_start) > 10 UNION SELECT * FROM (
        {begun} AND window_end <= ?2 AND deadline IS NULL AND coalesce(snoozed_until, '') <= ?2
        ORDER BY importance DESC, window_end, number LIMIT ?3
    )"""
    limits = [agenda.surely_after(now.date()), max(codec.stored(now), str(now.date())), most_windows]
    return [row["number"] for row in ws.vault.rows(query, limits)]


def serving_goals(vault: Vault) -> set[int]:
    goal = m.Record.alias()
    query = (
        m.Link.select(m.Record.number)
        .join_from(m.Link, m.Record, on=m.Record.id == m.Link.record)
        .join_from(m.Link, goal, on=goal.id == m.Link.target)
        .join_from(m.Link, m.Memory, on=m.Memory.id == m.Link.target)
        .where(m.Link.kind == LinkKind.SERVES, m.Link.deleted_at.is_null())
        .where(goal.deleted_at.is_null(), m.Memory.state == MemoryState.ACTIVE)
    )
    return set(vault.scalars(query))


def taken_up(ws: Workspace, since: datetime) -> list[TakenUp]:
    rows = ws.vault.rows(_TAKEN_UP, [codec.stored(since), codec.stored(ws.now())])
    return [
        TakenUp(row["project"], row["minutes"], *(codec.instant(row[end], ws.zone) for end in ("first", "last")))
        for row in rows
    ]


def last_worked(ws: Workspace) -> datetime | None:
    query = "SELECT started_at FROM work WHERE started_at <= ? AND deleted_at IS NULL ORDER BY started_at DESC LIMIT 1"
    return codec.optional_instant(ws.vault.value(query, [codec.stored(ws.now())]), ws.zone)


def last_completion(ws: Workspace) -> datetime | None:
    closed = m.Commitment.closed_at
    query = m.Commitment.select(closed).where(closed <= ws.now(), _COMPLETED).order_by(closed.desc()).limit(1)
    found: datetime | None = ws.vault.scalar(query, ws.zone)
    return found


def dated_by_user(ws: Workspace, since: datetime) -> list[When]:
    """The starts that the user has given to work which had none."""
    start = _field(m.Change.new, "window_start")
    query = _changes(since, start).where(
        m.Changeset.actor == Actor.USER,
        m.Changeset.kind == "command",
        ~m.Changeset.undone,
        m.Change.table_name == "commitment",
        fn.json_type(m.Change.old, "$.window_start") == "null",
    )
    return [codec.when(text, ws.zone) for text in ws.vault.scalars(query) if text]


def slipped(vault: Vault, opens: datetime, closes: datetime) -> set[str]:
    """The UUIDs of those that slipped or missed an occurrence."""
    slips, misses = (_field(m.Change.new, name) > _field(m.Change.old, name) for name in ("slips", "misses"))
    query = _changes(opens, m.Change.owner).where(m.Changeset.made_at < closes, m.Change.table_name == "commitment")
    return set(vault.scalars(query.where(slips | misses)))


def touched(vault: Vault, since: datetime) -> set[str]:
    """The UUIDs of the records that anyone but the planner has changed."""
    return set(vault.scalars(_changes(since, m.Change.owner).where(m.Changeset.actor != Actor.PLANNER).distinct()))


def is_touched_or_served(vault: Vault, goal: str, since: datetime) -> bool:
    serving = m.Link.select(m.Link.record).where(m.Link.target == goal, m.Link.deleted_at.is_null())
    query = m.Change.select().join(m.Changeset, on=m.Changeset.number == m.Change.changeset)
    is_its = (m.Change.owner == goal) | m.Change.owner.in_(serving)
    return vault.exists(query.where(is_its, m.Changeset.made_at >= since, m.Changeset.actor != Actor.PLANNER))


def memories_changed(vault: Vault, after: int) -> list[int]:
    """The ids of those that a later changeset than this one touched."""
    owners = m.Change.select(m.Change.owner).where(m.Change.changeset > after)
    query = m.Record.select(m.Record.number).where(m.Record.id.in_(owners), m.Record.type == RecordType.MEMORY)
    return vault.scalars(query)


def stored_slips(vault: Vault, uuid: str) -> int:
    return int(vault.value("SELECT slips FROM commitment WHERE id = ?", [uuid]))


def asked(ws: Workspace) -> dict[tuple[str, str], list[tuple[datetime, bool]]]:
    """By record and kind: when each question without an answer was asked, and whether it waits or was deleted."""
    query = m.Question.select(m.Question.about, m.Question.kind, m.Record.created_at, m.Record.deleted_at)
    query = query.join(m.Record, on=m.Record.id == m.Question.id).where(m.Question.answer.is_null())
    found: dict[tuple[str, str], list[tuple[datetime, bool]]] = {}
    for about, kind, since, deleted in ws.vault.tuples(query, ws.zone):
        found.setdefault((about, kind), []).append((since, deleted is None))
    return found


def suggested_about(vault: Vault, action_type: str) -> set[str]:
    """The UUIDs of the records for which the planner has ever proposed this."""
    query = m.Action.select(m.Action.targets).where(m.Action.type == action_type, m.Action.actor == Actor.PLANNER)
    return {uuid for targets in vault.scalars(query) for uuid in targets}


def _changes(since: datetime, column: Node) -> "ModelSelect[m.Changeset]":
    """CROSS makes SQLite begin with the few recent changesets."""
    query = m.Changeset.select(column).join(m.Change, JOIN.CROSS)
    return query.where(m.Change.changeset == m.Changeset.number, m.Changeset.made_at >= since)


def _field(column: Node, name: str) -> Function:
    return fn.json_extract(column, f"$.{name}").coerce(False)
