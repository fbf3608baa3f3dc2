"""The lines under today that are not about the plan: trips, approvals, questions and old copies of calendars."""

from collections.abc import Iterator
from datetime import timedelta

from aldus_cli.features.commitments import kinds
from aldus_cli.features.planner.world import World
from aldus_cli.features.records import questions
from aldus_cli.store import actions, calendars
from aldus_cli.store.workspace import Workspace

_MOST_NOTICES = 3
_OLD_COPY = timedelta(days=1)


def of_trips(ws: Workspace, world: World) -> Iterator[str]:
    """The day follows this machine's clock, which may not have travelled."""
    now = world.now
    for trip in (one.commitment for one in world.held if one.is_away and one.start <= now < one.end):
        there = kinds.in_zone(ws, trip.zone).now()
        if there.utcoffset() != now.utcoffset():
            yield ws.voice()(
                "It is {when} in {zone}. Times here are in {home}.",
                when=ws.voice().when(there),
                zone=trip.zone,
                home=str(ws.zone),
            )


def for_the_user(ws: Workspace, world: World) -> Iterator[str]:
    say = ws.voice()
    yield from _of_actions(ws, world)
    if waiting := len(questions.waiting(ws)):
        yield say.count(waiting, "{n} question waits: aldus inbox", "{n} questions wait: aldus inbox")
    for calendar in calendars.every(ws):
        copied = calendar.refreshed_at
        if calendar.error or (calendar.is_feed and world.now - copied > _OLD_COPY):
            age = say.age(world.now - copied)
            yield say(
                "The calendar {name} is a copy from {age} ago: aldus calendar refresh",
                name=calendar.name,
                age=age,
            )
            yield from [calendar.error] if calendar.error else []


def _of_actions(ws: Workspace, world: World) -> Iterator[str]:
    """What waits for approval, and what has run unasked since yesterday with no notice."""
    say = ws.voice()
    if count := actions.count_waiting(ws):
        yield say.count(count, "{n} action waits: aldus approve", "{n} actions wait: aldus approve")
    if ran := actions.done_untold(ws, world.local(world.timetable.day(0).span[0]) - timedelta(days=1)):
        from aldus_cli.features.gate.actions import action_of

        for action in (action_of(ws, row) for row in ran[:_MOST_NOTICES]):
            yield say(
                "Done automatically: {summary} (to undo: aldus revoke {ref})",
                summary=action.summary,
                ref=action.ref,
            )
        yield from (
            [say("and {n} more: aldus approve --all", n=more)] if (more := len(ran) - _MOST_NOTICES) > 0 else []
        )
