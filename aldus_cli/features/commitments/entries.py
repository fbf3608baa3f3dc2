"""Adding, correcting and deleting entries of time worked, each within the caller's changeset."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from aldus_cli.features import values
from aldus_cli.features.commitments import nesting, stretches
from aldus_cli.features.commitments.stretches import instant, minute
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Commitment, Question
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When
from aldus_cli.store import time_entries, timers
from aldus_cli.store.changes import Changes
from aldus_cli.store.time_entries import Spell
from aldus_cli.store.workspace import Workspace

_LEAD = re.compile(r"(?i)^(?:i )?(?:stopped |worked |finished )?(?:at |until |till |for )?(?:about |around )?")
_CLOCK = re.compile(r"[0-9]{1,2}(?::[0-9]{2})?")


def add(
    ws: Workspace, changes: Changes, commitment: Commitment, length: str | int, at: str | When | None = None
) -> int:
    """Returns the entry's id."""
    start, end = stretches.placed(ws, values.minutes(length), at)
    changes.about(commitment.uuid)
    return time_entries.add(changes, commitment.uuid, start, end)


def edit(
    ws: Workspace,
    changes: Changes,
    old: Spell,
    *,
    start: str | When | None = None,
    end: str | When | None = None,
    length: str | int | None = None,
    at: str | When | None = None,
    commitment: Commitment | None = None,
) -> None:
    """An end or a length stops a timer that runs. `at` moves the entry whole."""
    if all(value is None for value in (start, end, length, at, commitment)):
        raise InvalidInput("Say what to change: --start, --end, --minutes, --at or --commitment.")
    if None not in (start, end, length) or (at is not None and (start, end) != (None, None)):
        raise InvalidInput("Give at most two of --start, --end and --minutes, or --at with or without --minutes.")
    first, last, minutes = old.start, old.end, None if length is None else values.minutes(length)
    if at is not None:
        minutes, start = minutes or minute(old.end) - minute(old.start), at
    if start is not None:
        first = stretches.beside(ws, start, old.start, is_end=False)
    if end is not None:
        last = stretches.beside(ws, end, first, is_end=True)
        first = first if minutes is None else instant(ws, minute(last) - minutes)
    elif minutes is not None:
        last = instant(ws, minute(first) + minutes)
        # Work that has only just ended cannot grow forwards.
        if start is None and not old.is_running and minute(last) > minute(changes.now):
            first, last = instant(ws, minute(old.end) - minutes), old.end
    new = old._replace(start=first, end=max(first, last, key=datetime.timestamp))
    stretches.check(ws, first, last, old)
    if end is not None or minutes is not None:
        new = new._replace(is_running=False, is_guess=False)
    if commitment and commitment.uuid != old.record:
        if new.is_running and (commitment.started_at or not commitment.is_open):
            raise Refused(f"Entry {old.number} still runs, and {commitment.id} cannot take a timer. Stop it first.")
        new = new._replace(record=commitment.uuid)
    time_entries.put(changes, old, new)
    changes.about(old.record, new.record)


def delete(changes: Changes, spell: Spell) -> None:
    time_entries.remove(changes, spell)
    changes.about(spell.record)


@contextmanager
def as_of(ws: Workspace, changes: Changes, commitments: list[Commitment], at: str | When) -> Iterator[None]:
    """Their timers stop at that time, and what the block closes was closed then. A day alone means its evening."""
    now, when = changes.now, stretches.moment_or_day(ws, at)
    for commitment in (*commitments, *nesting.steps_below(ws, commitments, closed_at=None)):
        stop_at(ws, changes, commitment, at)
    if not isinstance(when, datetime):
        when = min(datetime.combine(when, ws.settings.hours.on(when.weekday())[1], ws.zone), now)
    changes.now = when
    try:
        yield
    finally:
        changes.now = now


def stop_at(ws: Workspace, changes: Changes, commitment: Commitment, at: str | When) -> None:
    """The user's own word on when a timer stopped, which is never doubted."""
    for spell in time_entries.of(ws, commitment):
        if spell.is_running:
            edit(ws, changes, spell, end=stretches.moment(ws, at))


def hand_over(
    ws: Workspace, changes: Changes, others: list[Commitment], wanted: list[Commitment], since: str | When
) -> datetime:
    """Stop the other timers at the moment when new work began, which is returned. The time since then must be free."""
    at = stretches.moment(ws, since)
    for commitment in others:
        if commitment.started_at and minute(commitment.started_at) > minute(at):
            since = ws.voice().when(commitment.started_at)
            raise Refused(f"That overlaps the timer on {commitment.id}, which started later, at {since}.")
        timers.stop_timer(ws, changes, commitment.uuid, at)
    # One that is started already is refused for that, and not for overlapping itself.
    if not any(one.started_at for one in wanted):
        stretches.check(ws, at, changes.now)
    return at


def settle(ws: Workspace, changes: Changes, question: Question, commitment: Commitment, choice: str) -> None:
    """Carry out the answer about a forgotten timer: an option, a time or a length."""
    if not (spell := time_entries.asked_about(ws, question, commitment)):
        raise Refused(f"Question {question.id} no longer applies.")
    named = {str(position): value for position, value in enumerate(question.values, 1)}
    named |= {label.casefold(): value for label, value in zip(question.options, question.values, strict=True)}
    named |= dict.fromkeys(("none", "nothing", "0", "无"), question.values[-1]) | {
        one.casefold(): one for one in question.values
    }
    if len(question.values) > 2:
        named |= dict.fromkeys(("all", "all of it", "全部"), question.values[1])
    said = _LEAD.sub("", choice)
    if value := named.get(choice.casefold()):
        end = time_entries.end_in(ws, value)
        delete(changes, spell) if value == question.values[-1] else edit(ws, changes, spell, end=end)
    elif said.isdecimal():
        raise InvalidInput(f"“{excerpt(said)}” may be a time or a length. Write it as 17:00, 5pm, 5h or 45m.")
    elif not _CLOCK.fullmatch(said) and _is_length(said):
        edit(ws, changes, spell, length=said)
    else:
        edit(ws, changes, spell, end=said)


def _is_length(text: str) -> bool:
    try:
        return bool(values.minutes(text))
    except InvalidInput:
        return False
