"""The head of the last plan, kept so that a dashboard over a long list has a day to show while it plans again."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from aldus_cli.features.calendars.events import Event
from aldus_cli.features.planner.views import Day, Entry, Glance, Now, Risk
from aldus_cli.features.records import agenda, store
from aldus_cli.model.records import Commitment
from aldus_cli.store import codec, state
from aldus_cli.store import tables as m
from aldus_cli.store.workspace import Workspace

# A shorter list is planned in less time than a frame takes to draw.
LONG_LIST = 300
_KEPT = 50


def keep(ws: Workspace, day: Day) -> None:
    if len(day.unscheduled) < LONG_LIST:
        state.drop(ws.vault, state.GLANCE)
        return
    kept = {
        "date": day.date,
        "now": [day.now.commitment and day.now.commitment.id, day.now.reason, _written(day.now.next_event)],
        "timeline": [
            [entry.start, entry.end, entry.reason, entry.commitment and entry.commitment.id, _written(entry.event)]
            for entry in day.timeline
        ],
        "all_day": [_written(event) for event in day.all_day],
        "risks": [[risk.commitment.id, risk.reason, risk.way_out] for risk in day.risks[:_KEPT]],
        "unscheduled": [commitment.id for commitment in day.unscheduled[:_KEPT]],
        "counts": [len(day.risks), len(day.unscheduled)],
        "minutes": [day.capacity_minutes, day.planned_minutes],
        "hours": day.hours,
        "notes": day.notes,
    }
    state.put(ws.vault, state.GLANCE, kept)


def recall(ws: Workspace) -> Glance | None:
    """The records are as they are now, and those closed or snoozed since are left out. None on another day."""
    now = ws.now()
    with ws.vault.snapshot():
        kept = state.get(ws.vault, state.GLANCE)
        if not kept or kept["date"] != str(now.date()):
            return None
        named = [kept["now"][0], *(entry[3] for entry in kept["timeline"]), *(risk[0] for risk in kept["risks"])]
        loaded = store.load(ws, Commitment, m.Record.number.in_([*named, *kept["unscheduled"]]))
    work = {commitment.id: commitment for commitment in loaded if commitment.is_open and not commitment.snoozed_until}
    chosen, reason, next_event = kept["now"]
    if chosen not in work:
        return None
    day = Day(
        date=now.date(),
        at=now,
        now=Now(work[chosen], reason, next_event and _event(ws, next_event)),
        timeline=tuple(
            Entry(_instant(ws, start), _instant(ws, end), why, work.get(number), event and _event(ws, event))
            for start, end, why, number, event in kept["timeline"]
            if event or number in work
        ),
        all_day=tuple(_event(ws, event) for event in kept["all_day"]),
        risks=tuple(Risk(work[number], why, way_out) for number, why, way_out in kept["risks"] if number in work),
        unscheduled=tuple(work[number] for number in kept["unscheduled"] if number in work),
        core=(),
        optional=(),
        deferred=(),
        capacity_minutes=kept["minutes"][0],
        planned_minutes=kept["minutes"][1],
        hours=(_instant(ws, kept["hours"][0]), _instant(ws, kept["hours"][1])),
        notes=tuple(kept["notes"]),
    )
    return Glance(day, *kept["counts"])


def sketch(ws: Workspace, brief_day: Callable[[], Day]) -> Glance | None:
    """For when none is kept. Its count of risks takes in those that the last whole plan found."""
    from aldus_cli.features.planner import shortlist

    if agenda.size(ws.vault) <= shortlist.LONG_LIST:
        return None
    day = brief_day()
    slotted = {entry.commitment.id for entry in day.timeline if entry.commitment}
    risks = ws.vault.value("SELECT count(*) FROM risk")
    return Glance(day, risks, agenda.awake(ws.vault, day.date) - len(slotted))


def _written(event: Event | None) -> dict[str, Any] | None:
    return event.to_dict() if event else None


def _event(ws: Workspace, fields: dict[str, Any]) -> Event:
    times: dict[str, Any] = {name: codec.when(fields[name], ws.zone) for name in ("start", "end")}
    return Event(**fields | times)


def _instant(ws: Workspace, text: str) -> datetime:
    return codec.instant(text, ws.zone)
