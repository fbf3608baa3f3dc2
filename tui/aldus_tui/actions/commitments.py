"""Doing work, and putting it off."""

from __future__ import annotations

import re

from aldus_cli.app import Aldus
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment
from aldus_cli.model.times import day_of
from aldus_cli.wording.records import in_short
from aldus_tui.actions.registry import Group, ask, named, subjects, take_ids
from aldus_tui.ui import UI, On

action = Group("Commitments")
_KIND = ("commitment",)
_OPEN = On(_KIND, lambda one: one.is_open)


def _with_next(aldus: Aldus, verb: str, touched: list[Commitment]) -> str | None:
    following = [one for one in touched if one.is_open]
    if len(touched) != 2 or not following:
        return None
    return f"{verb} {touched[0].id}. The next is {following[0].id}: {in_short(following[0], aldus.voice())}."


@action("d", "Complete it", _OPEN, rank=10)
async def done(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.send(lambda aldus: _with_next(aldus, "Completed", aldus.work.done(*ids)), hide=ids)


def _timing(ui: UI) -> str:
    return "stop" if any(one.started_at for one in subjects(ui)) else "start"


@action("s", "Start its timer, or stop it", On(_KIND, _OPEN.test, several=False), rank=11, label=_timing)
async def start(ui: UI) -> None:
    [number] = take_ids(ui)

    def write(aldus: Aldus) -> None:
        # As it is now: a second press can come before the first is on the screen.
        is_running = getattr(aldus.records.get(number), "started_at", None)
        (aldus.work.stop if is_running else aldus.work.start)(number)

    ui.changer.send(write)


def _when(aldus: Aldus, text: str) -> str:
    return aldus.voice().window(*aldus.deferring.period(text))


def _day(aldus: Aldus, text: str) -> str:
    return "wakes it" if text == "none" else aldus.voice().day(day_of(aldus.deferring.period(text)[0]))


@action("m", "Move it to another day or time", _OPEN, rank=12)
async def move(ui: UI) -> None:
    title, ids = f"Move {named(ui)} to", [one.id for one in subjects(ui)]

    def write(aldus: Aldus, when: str) -> str | None:
        first, *rest = aldus.deferring.move(*ids, when=when)
        return None if rest else f"Moved {first.id}: {in_short(first, aldus.voice())}."

    await ask(
        ui,
        title,
        "A day or a time: friday 3pm",
        write,
        offered=("tomorrow", "today", "next monday", "next week"),
        meaning=_when,
    )


@action("z", "Snooze it until a day", _OPEN, rank=13)
async def snooze(ui: UI) -> None:
    title, ids = f"Snooze {named(ui)} until", [one.id for one in subjects(ui)]

    def write(aldus: Aldus, when: str) -> str | None:
        (first, *rest), say = aldus.deferring.snooze(*ids, until=when), aldus.voice()
        if rest or first.snoozed_until is None:
            return None
        is_late = first.deadline and day_of(first.deadline) < first.snoozed_until
        stays = f" That is past its deadline, {say.due(first.deadline)}." if is_late and first.deadline else ""
        return f"Snoozed {first.id} until {say.day(first.snoozed_until)}.{stays}"

    waking = ("none",) if any(one.snoozed_until for one in subjects(ui)) else ()
    await ask(
        ui, title, "A day: 3 april", write, offered=(*waking, "tomorrow", "next monday", "next month"), meaning=_day
    )


@action("x", "Drop it: you will not do it", _OPEN, rank=14)
async def drop(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.work.cancel(*ids), hide=ids)


@action("S", "Skip this occurrence of a repeat", On(_KIND, lambda one: one.is_open and one.repeat), rank=30)
async def skip(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.send(lambda aldus: _with_next(aldus, "Skipped", aldus.work.skip(*ids)), hide=ids)


@action("w", "Wait on a person, for a week", _OPEN)
async def wait(ui: UI) -> None:
    ids = [one.id for one in subjects(ui)]
    await ask(ui, f"{named(ui)} waits on", "A name", lambda aldus, name: aldus.deferring.wait(*ids, on=name))


@action("B", "Block it until other work is done", _OPEN)
async def block(ui: UI) -> None:
    ids = [one.id for one in subjects(ui)]

    def write(aldus: Aldus, text: str) -> None:
        if not re.fullmatch(r"[\s,]*(#?[0-9]{1,18}([\s,]+|$))+", text):
            raise InvalidInput("Give the numbers of the commitments that come first, such as: 12 15")
        aldus.deferring.block(*ids, on=[int(number) for number in re.findall("[0-9]+", text)])

    await ask(ui, f"{named(ui)} waits until this is done", "The id of a commitment", write)


@action("W", "Stop it waiting", On(_KIND, lambda one: one.is_open and (one.blocked_by or one.waiting_on)), rank=30)
async def unblock(ui: UI) -> None:
    ids = take_ids(ui)
    ui.changer.quietly(lambda aldus: aldus.deferring.unblock(*ids))
