"""Setting and removing the reminders of a commitment's own."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime

from aldus_cli.features import values
from aldus_cli.model import reminders
from aldus_cli.model.alarms import MOST_ALARMS, Alarm
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, day_of
from aldus_cli.store import records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates.alarms import read_alarm

Given = str | When | Alarm


def remind(ws: Workspace, changes: Changes, commitment: Commitment, *given: Given) -> None:
    records.update(changes, commitment, alarms=edited(ws, commitment, given))
    changes.about(commitment.uuid)


def edited(
    ws: Workspace, commitment: Commitment, added: Given | Iterable[Given], dropped: Given | Iterable[Given] = ()
) -> tuple[Alarm, ...]:
    """Its alarms, without some and with others. Adding "none" clears those before it."""
    alarms = list(commitment.alarms)
    for one in _each(dropped):
        alarms = [] if one == "all" else _without(ws, commitment, alarms, one)
    for one in _each(added):
        if values.is_none(one):
            alarms = []
        elif (alarm := _read(ws, commitment, one)) not in alarms:
            alarms.append(alarm if alarm in commitment.alarms else _checked(ws, commitment, alarm))
        if len(alarms) > MOST_ALARMS:
            raise InvalidInput(f"A commitment takes at most {MOST_ALARMS} reminders. `--remind none` clears them.")
    return tuple(alarms)


def _each(given: Given | Iterable[Given]) -> Iterator[Given]:
    for one in [given] if isinstance(given, str | date | Alarm) else given:
        if isinstance(one, str):
            parts = [part.strip() for part in one.replace("；", ";").split(";")]
            yield from [part for part in parts if part] or [""]
        else:
            yield one


def _read(ws: Workspace, commitment: Commitment, given: Given) -> Alarm:
    if not isinstance(given, str):
        return given if isinstance(given, Alarm) else Alarm(at=values.period(ws, given)[0])
    # A clock time alone is not put off to a far deadline.
    is_set_for_a_day = commitment.rule or commitment.window_start or commitment.kind != CommitmentKind.TASK
    anchor = reminders.anchor(commitment) if is_set_for_a_day else None
    if alarm := read_alarm(given, ws.now(), ws.settings.conventions, anchor):
        return alarm
    raise InvalidInput(f"Cannot read “{excerpt(given)}” as a reminder. Try “fri 9am”, “2h before” or “the day before”.")


def _checked(ws: Workspace, commitment: Commitment, alarm: Alarm) -> Alarm:
    if not alarm.is_in_range:
        raise InvalidInput("That reminder is too far off. One can come at most two years before its commitment.")
    if not commitment.is_open:
        raise Refused(f"{commitment.id} is {commitment.status}, so no reminder would come. `aldus reopen` opens it.")
    when, now = alarm.when(reminders.anchor(commitment), ws.zone), ws.now()
    if when is None:
        raise InvalidInput(f"{commitment.id} has no date to count back from. Give it a --deadline or a --window.")
    is_past = when < now.replace(second=0) if isinstance(when, datetime) else when < now.date()
    if is_past and (alarm.at or not commitment.rule):
        raise InvalidInput(f"That reminder would be for {ws.voice().when(when)}, which is past.")
    return alarm


def _without(ws: Workspace, commitment: Commitment, alarms: list[Alarm], given: Given) -> list[Alarm]:
    """One is named as it was set, or by the time or the day on which it falls."""
    named, anchor = _read(ws, commitment, given), reminders.anchor(commitment)
    if named in alarms:
        return [alarm for alarm in alarms if alarm != named]
    wanted = named.when(anchor, ws.zone) if named.is_in_range else None
    kept = [one for one in alarms if not ((at := one.when(anchor, ws.zone)) and wanted in (at, day_of(at)))]
    if kept == alarms:
        own = "; ".join(alarm.written(ws.zone) for alarm in alarms) or "none of its own"
        raise Refused(f"{commitment.id} has no such reminder. It has: {own}.")
    return kept
