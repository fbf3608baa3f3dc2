"""Saying at once which deadlines a change has put at risk. With no deadline open, the planner is not even loaded."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING

from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import first_instant, last_instant
from aldus_cli.store import agenda, records
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.features.planner.reasons import Danger

_MOST_SAID = 2
_TAKE_NO_TIME = (CommitmentKind.REMINDER, CommitmentKind.WAIT)


def after_adding(ws: Workspace, new: Sequence[Commitment], updated: Sequence[Commitment]) -> list[str]:
    """Work with no date endangers nothing, unless it is a step."""
    bearing = [
        one.id or 0
        for one in (*new, *updated)
        if one.is_open and one.kind not in _TAKE_NO_TIME and (one.deadline or one.window_start or one.parent)
    ]
    after = _weighed(ws, about=bearing) if bearing else {}
    before = _weighed(ws, without=bearing) if after and after.keys() - bearing else {}
    risks = _said(ws, before or {}, after or {}, ()) if before is not None else []
    return [*islice(_clashes(ws, [one for one in (*new, *updated) if one.id in bearing]), _MOST_SAID), *risks]


def _clashes(ws: Workspace, added: Sequence[Commitment]) -> Iterator[str]:
    """The calendar's meetings that an appointment, or a task at a fixed time, runs into."""
    say = ws.voice()
    for one in added:
        is_booked = one.kind == CommitmentKind.APPOINTMENT
        start = one.window_start if is_booked else one.fixed_at if one.kind == CommitmentKind.TASK else None
        if not isinstance(start, datetime):
            continue
        from aldus_cli.features.calendars.events import events

        if not (meetings := [event for event in events(ws, start.date(), start.date() + timedelta(1)) if event.busy]):
            continue
        from aldus_cli.features.planner.hours import is_focus
        from aldus_cli.features.planner.sizes import Sizes

        end = one.window_end if is_booked else None
        if not isinstance(end, datetime):
            end = start + timedelta(minutes=one.minutes or Sizes(ws).of(one).minutes)
        for event in (event for event in meetings if not is_focus(event)):
            if first_instant(event.start, ws.zone) < end and last_instant(event.end, ws.zone) > start:
                title, when = excerpt(event.title or say("(no title)")), say.window(event.start, event.end)
                yield say("{id} clashes with “{title}”, {when}.", id=one.id, title=title, when=when)


@contextmanager
def watching(ws: Workspace, about: Collection[int] = ()) -> Iterator[list[str]]:
    """The list is filled when the block ends. What it is `about` is named even if it was at risk before."""
    said: list[str] = []
    before = _weighed(ws, about=about)
    yield said
    said += _said(ws, before, _weighed(ws, about=about) or {}, about) if before is not None else []


def _weighed(ws: Workspace, about: Collection[int] = (), without: Collection[int] = ()) -> dict[int, Danger] | None:
    if not agenda.has_deadline(ws.vault):
        return {}
    from aldus_cli.features.planner.plan import at_risk

    try:
        return at_risk(ws, without, about)
    except Exception as error:  # noqa: BLE001 (a change must go through whatever ails the planner)
        ws.prompts.notice(f"The deadlines could not be weighed ({type(error).__name__}): aldus plan")
        return None


def _said(
    ws: Workspace, before: Mapping[int, Danger], after: Mapping[int, Danger], about: Collection[int]
) -> list[str]:
    say, told = ws.voice(), [number for number in after if number not in before or number in about]
    lines = []
    for one in records.numbered(ws, told[:_MOST_SAID]):
        words = {"id": one.id, "title": excerpt(one.text, 40), "reason": after[one.id or 0].reason}
        lines.append(
            say("{id} “{title}” is still at risk: {reason}", **words)
            if one.id in before
            else say("{id} “{title}” is at risk: {reason}", **words)
        )
    return lines + ([say("And {n} more: aldus today", n=len(told) - _MOST_SAID)] if told[_MOST_SAID:] else [])
