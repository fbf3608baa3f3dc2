"""The stored entries of time worked, and the question about one whose timer was forgotten."""

from datetime import datetime
from typing import Any, NamedTuple

from aldus_cli.model.errors import NotFound
from aldus_cli.model.records import Commitment, Question
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec, records, timers
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import TIMER
from aldus_cli.store.workspace import Workspace

_SELECT = """
SELECT work.*, record.number AS commitment FROM work CROSS JOIN record ON record.id = record
WHERE work.deleted_at IS NULL AND record.deleted_at IS NULL AND type = 'commitment' AND {}
ORDER BY started_at, work.number
"""


class Spell(NamedTuple):
    """An entry as it is stored. While its timer runs, `end` is as far as it counts."""

    uuid: str
    number: int
    record: str
    commitment: int
    start: datetime
    end: datetime
    is_running: bool
    is_guess: bool


def touching(ws: Workspace, first: datetime | None, last: datetime | None) -> list[Spell]:
    bounds = [codec.stored(first) if first else "", codec.stored(last) if last else "~"]
    return _spells(ws, "coalesce(stopped_at, '~') >= ? AND started_at <= ?", *bounds)


def of(ws: Workspace, commitment: Commitment) -> list[Spell]:
    return _spells(ws, "record = ?", commitment.uuid)


def get(ws: Workspace, number: int) -> Spell:
    if found := _spells(ws, "work.number = ?", number if 0 < number < 2**62 else -1):
        return found[0]
    raise NotFound(f"There is no time entry {number}. `aldus time` shows their ids.")


def add(changes: Changes, uuid: str, start: datetime, end: datetime) -> int:
    number = changes.vault.next_number("work")
    changes.insert(m.Work, number=number, record=uuid, started_at=start, stopped_at=end)
    return number


def put(changes: Changes, old: Spell, new: Spell) -> None:
    """A row belongs to one record for good, since `forget` erases a record's rows together with their history."""
    fields = {"started_at": new.start, "stopped_at": None if new.is_running else new.end}
    fields_and_doubt = {**fields, "guessed": new.is_guess and not new.is_running}
    if new.record == old.record:
        changes.update(m.Work, old.uuid, **fields_and_doubt)
    else:
        remove(changes, old)
        changes.insert(m.Work, number=old.number, record=new.record, **fields_and_doubt)


def remove(changes: Changes, spell: Spell) -> None:
    changes.remove(m.Work, spell.uuid)


def ask(ws: Workspace, changes: Changes, number: int, start: datetime, stopped: datetime) -> Question | None:
    """When did the work end? If that is asked already, the question only gains the choice of all that the timer ran."""
    if not (found := records.find(ws, Commitment, id=number)):
        return None
    new = question(ws, found[0], start, stopped)
    if earlier := already_asked(ws, found[0], start):
        changes.update(m.Question, earlier.uuid, options=codec.as_json(zip(new.values, new.options, strict=True)))
        return earlier
    return records.add_raised(changes, new)


def already_asked(ws: Workspace, commitment: Commitment, start: datetime) -> Question | None:
    asked = records.find(ws, Question, about=commitment.uuid, kind=TIMER, answer=None)
    return next((one for one in asked if _is_about(one, start)), None)


def question(ws: Workspace, commitment: Commitment, start: datetime, stopped: datetime | None) -> Question:
    say = ws.voice()
    ends = [timers.counted_until(ws, start, stopped or ws.now()), *filter(None, [stopped])]
    options = {
        _value(start, end): say(
            "until {end} ({length})",
            end=say.when(end),
            length=say.minutes(int(end.timestamp() - start.timestamp()) // 60),
        )
        for end in ends
    } | {_value(start, start): say("count none of it")}
    text = say(
        "The timer on “{title}” was left running from {start}. When did you stop? Give a time or a length, or choose.",
        title=excerpt(commitment.title),
        start=say.when(start),
    )
    return records.question_about(commitment, TIMER, start, text, options)


def forgotten(ws: Workspace) -> list[Spell]:
    """Those that still run."""
    uuids = timers.running(ws.vault)
    return [one for uuid in uuids for one in _spells(ws, "record = ? AND stopped_at IS NULL", uuid) if one.is_guess]


def asked_about(ws: Workspace, question: Question, commitment: Commitment) -> Spell | None:
    """None once the entry is corrected or deleted."""
    return next((one for one in of(ws, commitment) if one.is_guess and _is_about(question, one.start)), None)


def end_in(ws: Workspace, value: str) -> datetime:
    return codec.instant(value.partition("/")[2], ws.zone)


def _value(start: datetime, end: datetime) -> str:
    return f"{codec.stored(start)}/{codec.stored(end)}"


def _is_about(question: Question, start: datetime) -> bool:
    return any(value.startswith(f"{codec.stored(start)}/") for value in question.values)


def _spells(ws: Workspace, condition: str, *parameters: Any) -> list[Spell]:
    now, found = ws.now(), []
    for row in ws.vault.rows(_SELECT.format(condition), parameters):
        start, stop = codec.instant(row["started_at"], ws.zone), codec.optional_instant(row["stopped_at"], ws.zone)
        is_guess = bool(row["guessed"]) if stop else timers.is_forgotten(start, now)
        end = stop or timers.counted_until(ws, start, now)
        found.append(Spell(row["id"], row["number"], row["record"], row["commitment"], start, end, not stop, is_guess))
    return found
