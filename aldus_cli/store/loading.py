"""Records from rows: each declared field by its type, and then what is worked out from other tables and the clock."""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime, tzinfo
from functools import partial
from typing import Any, TypeVar

from aldus_cli.model import occasions, recurrence, reminders, repeat_words
from aldus_cli.model import records as r
from aldus_cli.model.fields import Field, Type, declared, per_class
from aldus_cli.model.memory_value import value
from aldus_cli.model.recurrence import Series
from aldus_cli.model.times import Repeat, first_instant, last_instant
from aldus_cli.store import codec, people
from aldus_cli.store.database import Row
from aldus_cli.store.timers import counted_until
from aldus_cli.store.workspace import Workspace

R = TypeVar("R", bound=r.Record)

# Plain SQL, since peewee takes longer to build this than SQLite takes to run it.
_ITS = "its.record = record.id AND its.deleted_at IS NULL"
_PASSES = "blocker.kind IN ('appointment', 'away') AND blocker.repeat IS NULL AND blocker.window_end IS NOT NULL"
_SPELLS = "json_group_array(json_array(started_at, stopped_at))"
_EXTRAS = {
    r.RecordType.COMMITMENT: f""",
        (SELECT {_SPELLS} FROM work AS its WHERE {_ITS}) AS work,
        (
            SELECT group_concat(other.number || '@' || iif({_PASSES}, blocker.window_end, '')) FROM link AS its
            JOIN record AS other ON other.id = its.target JOIN commitment AS blocker ON blocker.id = its.target
            WHERE {_ITS} AND its.kind = 'blocked_by'
                AND other.deleted_at IS NULL AND other.type = 'commitment' AND blocker.state = 'open'
        ) AS blockers,
        (
            SELECT group_concat((step.state = 'completed') + 2 * its.private, '') FROM commitment AS step
            CROSS JOIN record AS its USING (id) WHERE step.parent = record.id
                AND its.deleted_at IS NULL AND its.type = 'commitment' AND step.state <> 'cancelled'
        ) AS steps,
        CASE WHEN commitment.parent IS NOT NULL THEN (
            SELECT json_array(its.text, its.private, whole.deadline = commitment.deadline) FROM record AS its
            JOIN commitment AS whole USING (id)
            WHERE its.id = commitment.parent AND its.deleted_at IS NULL AND its.type = 'commitment'
        ) END AS whole,
        CASE WHEN commitment.anchor IS NOT NULL THEN (
            SELECT iif(its.private > record.private, '', its.text) FROM record AS its
            WHERE its.id = commitment.anchor AND its.deleted_at IS NULL AND its.type = 'commitment'
        ) END AS anchor_title,
        commitment.snoozed_until AS wakes_on,
        (SELECT min(start || stop) FROM slot WHERE slot.record = record.id) AS slot,
        (SELECT 1 FROM risk WHERE risk.record = record.id) AS at_risk
    """,
    r.RecordType.MEMORY: f""",
        (SELECT quote FROM evidence AS its WHERE {_ITS} ORDER BY rowid LIMIT 1) AS evidence,
        (SELECT count(*) FROM evidence AS its WHERE {_ITS}) AS times_said,
        (
            SELECT other.number FROM record AS other JOIN memory AS rival USING (id)
            WHERE other.id = memory.conflicts_with
                AND other.deleted_at IS NULL AND other.type = 'memory' AND rival.state = 'active'
        ) AS rival,
        (
            SELECT other.number FROM record AS other JOIN memory AS said USING (id)
            WHERE other.id = memory.repeats AND other.deleted_at IS NULL AND other.type = 'memory'
                AND said.state IN ('active', 'candidate', 'rejected')
        ) AS original,
        (
            SELECT max(said.captured_at) FROM evidence AS its JOIN input AS said ON said.id = its.input WHERE {_ITS}
        ) AS last_said
    """,
}
# Ordered by the bare column, SQLite would walk every record in that order and use no other index.
_SELECT = """
SELECT record.number AS id, record.id AS uuid, input.number AS input_id, {fields} {extras}
FROM record JOIN {kind} ON {kind}.id = record.id
LEFT JOIN project ON project.id = record.project LEFT JOIN input ON input.id = record.input
WHERE record.type = '{kind}' AND record.deleted_at IS NULL AND {condition}
ORDER BY record.number + 0
"""
_SELECTED = {
    Type.PROJECT: "project.name",
    Type.TAGS: f"(SELECT coalesce(group_concat(name, ' '), '') FROM tag AS its WHERE {_ITS})",
    Type.RECORD: "(SELECT number FROM record AS other WHERE other.id = {})",
}
_READERS: dict[Type, Callable[[Any], Any]] = {
    Type.FLAG: bool,
    Type.DAY: date.fromisoformat,
    Type.REPEAT: codec.repeat,
    Type.SERIES: codec.series,
    Type.ALARMS: codec.alarms,
    Type.OFFSET: codec.offset,
    Type.OPTIONS: json.loads,
    Type.TAGS: lambda names: tuple(sorted(names.split(" "))) if names else (),
}


def reader(field: Field, zone: tzinfo) -> Callable[[Any], Any] | None:
    """What turns a stored value, other than None, into the field's. Text and numbers need nothing."""
    if field.type in (Type.INSTANT, Type.WHEN, Type.DEADLINE, Type.PERIOD):
        return partial(codec.when, zone=zone)
    return field.choices if field.type == Type.CHOICE else _READERS.get(field.type)


def select(ws: Workspace, kind: type[R], condition: str, parameters: Sequence[Any]) -> list[R]:
    extras = _EXTRAS.get(kind.type, "")
    query = _SELECT.format(kind=kind.type, fields=_columns(kind), extras=extras, condition=condition)
    rows, fields = ws.vault.rows(query, parameters), declared(kind)
    now, complete = ws.now(), _COMPLETIONS.get(kind.type)
    for name, field in fields.items():
        if read := reader(field, ws.zone):
            for row in rows:
                if row[name] is not None:
                    row[name] = read(row[name])
                    if field.lapses and row[name] <= now.date():
                        row[name] = None
    if complete:
        for row in rows:
            complete(row, ws, now)
    if kind is r.Commitment:
        for row in people.fill_in(ws.vault, rows):
            if row["rule"] and row["window_start"] and not row["closed_at"]:
                _occasion(row, ws, now)  # a birthday that has gone by needs no `done`
    found = [kind(**row) for row in rows]
    for one in found:
        if isinstance(one, r.Commitment) and one.is_open and (times := reminders.to_come(one, ws.settings, now)):
            # Nobody holds it yet, and a copy would cost as much as making it did.
            object.__setattr__(one, "reminders", times)
    return [record.in_public() for record in found] if ws.is_veiled else found


@per_class
def _columns(kind: type[r.Record]) -> str:
    def selected(field: Field) -> str:
        table = kind.type if field.name in r.own_fields(kind) else "record"
        return _SELECTED.get(field.type, "{}").format(f'{table}."{field.column}"')

    return ", ".join(f'{selected(field)} AS "{name}"' for name, field in declared(kind).items())


def _commitment(row: Row, ws: Workspace, now: datetime) -> None:
    at_risk, slot, blockers, rule = row.pop("at_risk"), row.pop("slot"), row.pop("blockers"), row["rule"]
    since = _period_start(ws, rule, row["series"]) if rule and rule.quota_minutes and row["series"] else None
    row["started_at"], row["worked_minutes"] = _time_worked(row.pop("work"), ws, now, since)
    row["blocked_by"] = _still_open(blockers, ws, now) if blockers else ()
    row["repeat"] = rule and repeat_words.beside_date(rule, ws.settings.language)
    row["judge"] = hours_by_words
    _nesting(row)
    if row["anchor"] and (row["anchor_title"] is None or (ws.is_veiled and not row["anchor_title"])):
        row["anchor"] = row["offset"] = None
    row["wakes_on"] = codec.optional_day(row["wakes_on"])
    row["series"] = rule and row["series"]
    if row["status"] != "open":
        row["status"] = r.Status(row["status"])
        return
    if row["kind"] in r.OCCASIONS and row["window_start"]:
        _occasion(row, ws, now)
        return
    row["slot_start"], row["slot_end"] = slot_today(slot, ws, now)
    status = r.Status.RISK if at_risk else open_status(row["deadline"], row["window_start"], ws, now)
    row["status"] = r.Status.SCHEDULED if row["slot_start"] and status != r.Status.RISK else status


def hours_by_words(commitment: r.Commitment) -> r.HoursKind:
    from aldus_cli.text.spheres import hours_of

    return hours_of(commitment)


def _still_open(blockers: str, ws: Workspace, now: datetime) -> tuple[int, ...]:
    """Each is a number, with the end of an appointment that passes by itself."""
    pairs = (one.split("@") for one in blockers.split(","))
    return tuple(sorted(int(n) for n, end in pairs if not end or last_instant(codec.when(end, ws.zone), ws.zone) > now))


def _occasion(row: Row, ws: Workspace, now: datetime) -> None:
    """A repeat reads as its next occurrence."""
    stored = occasions.Occasion(row["window_start"], row["window_end"], row["minutes"], row["series"])
    current = occasions.current(stored, row["rule"], now, ws.zone)
    row["status"] = occasion_status(is_over=current is None)
    if current and current.series and current is not stored:
        row["window_start"], row["window_end"], row["series"] = current.start, current.end, current.series
        for name in current.series.restore.keys() & declared(r.Commitment).keys():
            field, kept = declared(r.Commitment)[name], current.series.restore[name]
            read = tuple if field.type == Type.TAGS else reader(field, ws.zone)
            row[name] = read(kept) if read and kept is not None else kept


def occasion_status(*, is_over: bool) -> r.Status:
    return r.Status.PAST if is_over else r.Status.PLANNED


def _nesting(row: Row) -> None:
    """`steps` has a digit for each: 1 if it is done, and 2 more if it is private."""
    whole, steps = row.pop("whole"), row.pop("steps") or ""
    row["parent"] = row["parent"] if whole else None
    if whole or steps:
        title, is_private, shares = json.loads(whole) if whole else (None, False, False)
        row["steps_total"], row["steps_done"] = len(steps), steps.count("1") + steps.count("3")
        hidden = steps.count("2") + steps.count("3"), steps.count("3")
        row["nesting"] = r.Nesting(title, bool(is_private), bool(shares), *hidden)


def slot_today(slot: str | None, ws: Workspace, now: datetime) -> tuple[datetime | None, datetime | None]:
    """Its first slot, if the stored plan is today's."""
    if not slot:
        return None, None
    start, end = (codec.instant(f"{text}Z", ws.zone) for text in slot.split("Z")[:2])
    return (start, end) if start.date() <= now.date() <= end.date() else (None, None)


def open_status(deadline: Any, window_start: Any, ws: Workspace, now: datetime) -> r.Status:
    if deadline and last_instant(deadline, ws.zone) <= now:
        return r.Status.RISK
    return r.Status.PLANNED if window_start else r.Status.CAPTURED


def worked_in_period(ws: Workspace, uuid: str, rule: Repeat, series: Series) -> int:
    query = f"SELECT {_SPELLS} FROM work WHERE record = ? AND deleted_at IS NULL"
    return _time_worked(ws.vault.value(query, [uuid]), ws, ws.now(), _period_start(ws, rule, series))[1]


def _period_start(ws: Workspace, quota: Repeat, series: Series) -> datetime:
    """Time that was worked towards a quota belongs to the period in which it ended."""
    return first_instant(recurrence.period(quota, series.day)[0], ws.zone)


def _time_worked(spells: str, ws: Workspace, now: datetime, since: datetime | None) -> tuple[datetime | None, int]:
    running_since, seconds = None, 0.0
    for started, stopped in json.loads(spells) if spells != "[]" else ():
        start, stop = codec.instant(started, ws.zone), codec.optional_instant(stopped, ws.zone)
        if since and stop and stop <= since:
            continue
        seconds += max((stop or counted_until(ws, start, now)).timestamp() - start.timestamp(), 0)
        running_since = running_since if stop else start
    return running_since, round(seconds / 60)


def _memory(row: Row, ws: Workspace, now: datetime) -> None:
    state, rival, original, last_said = row["state"], row.pop("rival"), row.pop("original"), row.pop("last_said")
    is_unsettled = state == r.MemoryState.CANDIDATE or (state == r.MemoryState.ACTIVE and row["basis"] != r.CONFIRMED)
    row["conflicts_with"], row["repeats"] = (rival, original) if is_unsettled else (None, None)
    row["evidence"], row["times_said"] = row["evidence"] or row["text"], max(row["times_said"], 1)
    age = now - max(codec.optional_instant(last_said, ws.zone) or row["created_at"], row["created_at"])
    scores = {name: row[name] for name in ("confidence", "importance", "times_said")}
    row["value"] = value(row["kind"], **scores, is_global=not row["project"], days_since_said=age.days)


def _question(row: Row, ws: Workspace, now: datetime) -> None:
    pairs = row["options"]
    row["values"], row["options"] = tuple(value for value, _ in pairs), tuple(label for _, label in pairs)


_COMPLETIONS: dict[r.RecordType, Callable[[Row, Workspace, datetime], None]] = {
    r.RecordType.COMMITMENT: _commitment,
    r.RecordType.MEMORY: _memory,
    r.RecordType.QUESTION: _question,
}
