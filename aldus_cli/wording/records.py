"""What there is to say of a record beside its text, what a receipt counts, and a day's load."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any

from aldus_cli.model import records as r
from aldus_cli.model import reminders
from aldus_cli.model.alarms import Alarm
from aldus_cli.model.fields import Field, Type, declared
from aldus_cli.model.recurrence import Series
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import Repeat, When, day_of
from aldus_cli.text.voice import Voice
from aldus_cli.wording.steps import steps_done, time_left

if TYPE_CHECKING:
    from aldus_cli.features.capture.receipt import Receipt
    from aldus_cli.features.planner.results import DayLoad
    from aldus_cli.features.records.records import Details


# What is stored, and what a person would call it.
_STATES = {"candidate": "unconfirmed", "risk": "at risk"}
_BASES = {
    "inferred": "Aldus's guess",
    "inferred from a decision": "taken from a decision",
    "inferred from what you keep doing": "noticed in what you keep doing",
    "written by an agent, through the action gate": "written by an assistant or a model",
}
# A label that is not here comes after these, in the order of its declaration.
_ORDER = (
    "Status, Kind, State, Because, Why, Deadline, Window, Timed, Placed, Planned for, Repeats, Reminders, Missed, "
    "Put off, Snoozed until, Waits on, Takes, Size, Importance, Started, Worked, Closed, Decided, Conflicts with, "
    "Pinned, Value, About"
).split(", ")


def state(name: str, say: Voice) -> str:
    return say.phrase(_STATES.get(name, str(name)))


def basis(memory: r.Memory, say: Voice) -> str:
    """Why Aldus believes it."""
    return say.phrase(_BASES.get(memory.basis, memory.basis))


def in_short(record: r.Record, say: Voice) -> str:
    """Dates come first, since a narrow screen cuts the end."""
    return " · ".join([*facts(record, say), *marks(record, say)])


def as_skipped(occurrence: r.Commitment, say: Voice) -> str:
    """It is stored as cancelled, but its series goes on."""
    _status, *others = facts(occurrence, say)
    return " · ".join([say("skipped"), *others, *marks(occurrence, say)])


def marks(record: r.Record, say: Voice) -> list[str]:
    project = [f"+{record.project}"] if record.project else []
    return [*project, *(f"#{tag}" for tag in record.tags), *([say("private")] if record.private else [])]


def in_full(details: Details, say: Voice) -> list[tuple[str, str]]:
    """Each field that has a value, under its label."""
    record = details.record
    labelled = (field for field in declared(type(record)).values() if field.label)
    own_first = sorted(labelled, key=lambda field: field.name in declared(r.Record))
    lines = {field.label: _spelled(record, field, say) for field in own_first} | _worked_out(record, say)
    lines["Size"] = time_left([record, *details.steps], say)
    lines["Placed"] = say(", ").join(say.window(pin.start, pin.end) for pin in details.placed)
    fields = [
        *sorted(lines.items(), key=lambda line: _ORDER.index(line[0]) if line[0] in _ORDER else len(_ORDER)),
        *((link.relation.replace("_", " ").capitalize(), f"{link.id} {excerpt(link.text)}") for link in details.links),
        ("You wrote", details.input),
        ("Read by", details.model and f"{details.provider}, {details.model}"),
    ]
    return [(label, str(value)) for label, value in fields if value]


def facts(record: r.Record, say: Voice) -> Iterator[str]:
    match record:
        case r.Commitment():
            yield from _commitment_facts(record, say)
        case r.Thought():
            yield say(record.kind.replace("_", " "))
            yield from [] if record.state == r.ThoughtState.OPEN else [say(record.state.value)]
        case r.Decision():
            yield from [] if record.is_open else [say(record.state.value)]
            is_apart = record.reason and record.reason not in record.text
            yield say("why: {reason}", reason=record.reason) if is_apart else say.day(day_of(record.decided_at))
        case r.Memory():
            yield say("{state}: {why}", state=state(record.state, say), why=basis(record, say))
            yield from [say("conflicts with {id}", id=record.conflicts_with)] if record.conflicts_with else []
            yield from [say("pinned")] if record.pinned else []


def _series_facts(commitment: r.Commitment, rule: Repeat, series: Series, say: Voice) -> Iterator[str]:
    if rule.quota and series.met:
        yield say("{n} to go", n=rule.quota - series.met)
    # The rule's hour is then that of the zone in which it was made.
    own = commitment.window_start or commitment.deadline
    if series.zone and isinstance(own, datetime) and own.astimezone(series.zone_or(UTC)).utcoffset() != own.utcoffset():
        yield from [] if commitment.zone else [say("{zone} time", zone=series.zone)]


def _commitment_facts(commitment: r.Commitment, say: Voice) -> Iterator[str]:
    if not commitment.is_open or commitment.status == r.Status.RISK:
        yield state(commitment.status, say)
    if commitment.kind != r.CommitmentKind.TASK and not (commitment.follow_up and commitment.waiting_on):
        yield say.phrase(commitment.kind.value)
    if commitment.steps_total:
        yield steps_done(commitment, say)
    if commitment.progress and commitment.is_open:
        yield f"{commitment.progress}%"
    if commitment.started_at:
        yield say("started")
    if commitment.snoozed_until and commitment.is_open:
        yield say("snoozed until {when}", when=say.day(commitment.snoozed_until))
    if commitment.blocked_by and commitment.is_open:
        yield say("waits on {ids}", ids=say(", ").join(map(str, commitment.blocked_by)))
    if commitment.follow_up and commitment.is_open:
        yield _follow_up(commitment.waiting_on, commitment.follow_up, say)
    said = f"{commitment.title} {commitment.waiting_on or ''}".casefold() if commitment.people else ""
    if unsaid := [name for name in commitment.people if not any(word in said for word in name.casefold().split())]:
        yield say("with {names}", names=say(", ").join(unsaid))
    if window := say.window(commitment.window_start, commitment.window_end):
        yield window
    if commitment.misses and commitment.is_open and commitment.kind == r.CommitmentKind.REMINDER:
        yield say("last one missed")
    if commitment.carried_from:
        yield say("carried from {when}", when=say.day(day_of(commitment.carried_from)))
    if commitment.zone and (there := _in_its_zone(commitment, commitment.zone)):
        yield there
    if commitment.travel or commitment.travel_back:
        ways = (say.minutes(way or 0) for way in (commitment.travel, commitment.travel_back))
        yield say("travel {time}", time=" + ".join(ways) if commitment.travel_back else next(ways))
    is_said = (
        commitment.is_open
        and commitment.deadline == commitment.follow_up
        and (commitment.follow_up or say.today) > say.today
    )
    if commitment.deadline and not is_said:
        yield say("by {when}", when=say.due(commitment.deadline))
    if commitment.is_open and (tie := _timed_from(commitment, say)):
        yield tie
    if commitment.repeat:
        yield commitment.repeat
    if commitment.rule and commitment.series and commitment.is_open:
        yield from _series_facts(commitment, commitment.rule, commitment.series, say)
    if commitment.is_open and (asked := _asked_for(commitment)):
        yield say("remind {when}", when=say(", ").join(map(say.when, asked)))
    if commitment.minutes and not (commitment.kind in r.OCCASIONS and commitment.window_end):
        yield say.minutes(commitment.minutes)
    if commitment.worked_minutes:
        yield say("{time} worked", time=say.minutes(commitment.worked_minutes))
    if commitment.importance != r.NORMAL_IMPORTANCE:
        yield say("importance {n}", n=commitment.importance)


def _timed_from(commitment: r.Commitment, say: Voice) -> str | None:
    name = excerpt(commitment.anchor_title) if commitment.anchor_title else commitment.anchor
    if not (name and commitment.offset):
        return None
    if commitment.offset.side == "on":
        return say("on the day of {name}", name=name)
    return say("after {name}", name=name) if commitment.offset.side == "after" else say("before {name}", name=name)


def _asked_for(commitment: r.Commitment) -> list[When]:
    """The times of its own reminders that are still to come."""
    asked = {one.when for one in reminders.asked(commitment, commitment.zone_shown)} if commitment.alarms else ()
    return [when for when in commitment.reminders if when in asked]


def _alarms(commitment: Any, say: Voice) -> str:
    def spelled(alarm: Alarm) -> str:
        when = alarm.when(reminders.anchor(commitment), commitment.zone_shown)
        if alarm.at and when:
            return say.when(when)
        ahead = alarm.written(commitment.zone_shown)
        return f"{ahead} ({say.when(when)})" if when else ahead

    return "; ".join(map(spelled, commitment.alarms))


def _follow_up(name: str | None, day: date, say: Voice) -> str:
    if day <= say.today:
        return say("chase {name}", name=name) if name else say("chase it")
    when = say.day(day)
    return say("waits on {name} until {when}", name=name, when=when) if name else say("until {when}", when=when)


def _in_its_zone(commitment: r.Commitment, zone: str) -> str | None:
    """The clock there, where it differs from the user's."""
    from zoneinfo import ZoneInfo

    if not isinstance(start := commitment.window_start, datetime):
        return zone
    there = start.astimezone(ZoneInfo(zone))
    return None if there.utcoffset() == start.utcoffset() else f"{there:%H:%M} {zone}"


def _spelled(record: r.Record, field: Field, say: Voice) -> object:
    value = getattr(record, field.name)
    if field.type == Type.PERIOD:
        return say.window(value, getattr(record, field.end))
    spellers: dict[Type, Callable[[Any], object]] = {
        **dict.fromkeys((Type.STATUS, Type.CHOICE), lambda name: _STATES.get(name, name)),
        **dict.fromkeys((Type.WHEN, Type.INSTANT), say.when),
        Type.DEADLINE: say.due,
        Type.DAY: say.day,
        Type.MINUTES: say.minutes,
        Type.IMPORTANCE: "{} of 5".format,
        Type.PERCENT: "{}%".format,
        Type.FLAG: lambda _: "yes",
        Type.REPEAT: lambda _: getattr(record, "repeat", None),
        Type.ALARMS: lambda _: _alarms(record, say),
        Type.OPTIONS: " / ".join,
        Type.TAGS: lambda tags: " ".join(f"#{tag}" for tag in tags),
    }
    return value and spellers.get(field.type, str)(value)


def _worked_out(record: r.Record, say: Voice) -> dict[str, object]:
    """The lines that are not just one stored field."""
    if isinstance(record, r.Memory):
        return {
            "Why": record.why.replace(record.basis, basis(record, say), 1),
            "Value": f"{record.value:.2f} of 1, by which memories are ranked",
        }
    if not isinstance(record, r.Commitment):
        return {}
    return {
        **({} if record.is_open else {"Snoozed until": None}),
        **({"Kind": None} if record.kind == r.CommitmentKind.TASK else {}),
        "Step of": record.parent and f"{record.parent} {excerpt(record.nesting.parent_title or '')}",
        "Timed": _timed_from(record, say),
        "Steps": record.steps_total and steps_done(record, say),
        "Planned for": say.window(record.slot_start, record.slot_end),
        "Missed": record.misses and say.count(record.misses, "{n} earlier occurrence", "{n} earlier occurrences"),
        "Put off": record.slips and say.count(record.slips, "once", "{n} times"),
        "Waits on": record.follow_up and f"{record.waiting_on or 'someone'}; follow up {say.day(record.follow_up)}",
        "People": say(", ").join(record.people),
        "Started": record.started_at and say.when(record.started_at),
        "Worked": record.worked_minutes and say.minutes(record.worked_minutes),
    }


def what_became_of(commitment: r.Commitment, receipt: Receipt, say: Voice) -> str:
    return " · ".join(one.text for one in receipt.effects if one.id == commitment.id) or in_short(commitment, say)


def heading(receipt: Receipt, say: Voice) -> str:
    counts = [
        (len(receipt.commitments), "{n} commitment", "{n} commitments"),
        (len(receipt.thoughts), "{n} thought", "{n} thoughts"),
        (len(receipt.decisions), "{n} decision", "{n} decisions"),
        (len(receipt.memories), "{n} memory", "{n} memories"),
    ]
    what = say(", ").join(say.count(*count) for count in counts if count[0])
    return say("Would file {what}" if receipt.input_id is None else "Filed {what}", what=what)


def load(day: DayLoad, say: Voice) -> str:
    planned, capacity = day.planned_minutes, day.capacity_minutes
    facts = [say("{planned} of {capacity}", planned=say.roughly(planned), capacity=say.roughly(capacity))]
    facts = facts if day.working or planned else [say("away") if day.away else say("day off")]
    facts += [say("{time} too much", time=say.roughly(planned - capacity))] if planned > capacity else []
    facts += [say("{time} meetings", time=say.minutes(day.meeting_minutes))] if day.meeting_minutes else []
    return " · ".join(facts)
