"""The questions that passing time raises: about a fixed time that went by, work that keeps slipping, a forgotten timer.

They are worked out when they are read, and stored only when the user answers or deletes one. Until then this machine
only sets an id aside for each, so that the id which was shown is the one that can be answered.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime

from aldus_cli.model.records import Actor, Commitment, CommitmentKind, Question
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import last_instant
from aldus_cli.store import passed_slots, plans, records, state, timers
from aldus_cli.store.workspace import Workspace

SLIPS_BEFORE_ASKING = 3
USUAL_MINUTES = 30
# After weeks without a look, everything has slipped. The rest are asked about as these are settled.
_MOST_SLIPS_ASKED, _MOST_WEIGHED = 5, 100


def is_missed_appointment(commitment: Commitment, now: datetime) -> bool:
    start = commitment.fixed_at if commitment.kind == CommitmentKind.TASK else None
    if start is None or commitment.rule or commitment.started_at or commitment.snoozed_until or commitment.waiting_on:
        return False
    return start.timestamp() + 60 * (commitment.minutes or USUAL_MINUTES) <= now.timestamp()


def raised(ws: Workspace) -> list[Question]:
    """Those that are not stored. One has an id only after `set_ids_aside`."""
    ids = state.get(ws.vault, state.QUESTION_IDS, {})
    return [replace(one, id=ids.get(one.uuid)) for one in (*_about_tasks(ws), *_about_timers(ws))]


def set_ids_aside(ws: Workspace) -> None:
    if all(one.id for one in raised(ws)):
        return
    with ws.vault.transaction():
        state.put(
            ws.vault, state.QUESTION_IDS, {one.uuid: one.id or ws.vault.next_number("record") for one in raised(ws)}
        )


def numbered(ws: Workspace, number: int) -> Question | None:
    is_set_aside = number in state.get(ws.vault, state.QUESTION_IDS, {}).values()
    return next((one for one in raised(ws) if one.id == number), None) if is_set_aside else None


def keep(ws: Workspace, *numbers: int, or_about: bool = False) -> None:
    """Store those with these ids, for the user to act on. Call it in the transaction that does so."""
    if not (or_about or set(numbers) & set(state.get(ws.vault, state.QUESTION_IDS, {}).values())):
        return
    with ws.change("asked about", Actor.PLANNER) as changes:
        for one in raised(ws):
            if one.id in numbers or (or_about and one.about in numbers):
                records.add_raised(changes, one)
                changes.about(records.uuid_of(ws.vault, one.about) or "")


def _about_tasks(ws: Workspace) -> Iterator[Question]:
    now, say = ws.now(), ws.voice()
    unused = list(passed_slots.read(ws).slots)
    tasks = records.open_commitments(ws, id=numbers) if (numbers := plans.maybe_over(ws, _MOST_WEIGHED)) else []
    tasks += [one for one in records.open_commitments(ws, uuid=unused) if one not in tasks] if unused else []
    asked = plans.asked(ws) if tasks else {}
    room = _MOST_SLIPS_ASKED
    for task in sorted(tasks, key=lambda one: -one.importance):
        title = excerpt(task.title)
        if task.fixed_at and is_missed_appointment(task, now):
            # One that the user deleted is not asked again about the same time.
            if not any(since >= task.fixed_at for since, _ in asked.get((task.uuid, "missed"), ())):
                when = say.window(task.window_start, task.window_end)
                text = say("“{title}” was set for {when}. What became of it?", title=title, when=when)
                options = {"done": say("It is done"), "do": say("Do it today"), "tomorrow": say("Move it to tomorrow")}
                yield records.question_about(task, "missed", task.fixed_at, text, options | {"drop": say("Drop it")})
        elif room and "slips" in task.unwritten and _is_third(ws, task, asked.get((task.uuid, "slip"), [])):
            room -= 1
            text = say("“{title}” was put off {n} times. What now?", title=title, n=task.slips)
            options = {"do": say("Do it today"), "move": say("Move it to next week"), "drop": say("Drop it")}
            yield records.question_about(task, "slip", task.created_at or now, text, options)


def _is_third(ws: Workspace, task: Commitment, asked: list[tuple[datetime, bool]]) -> bool:
    """Whether a third slip is among those since its last change, and nothing was asked about it since."""
    if task.slips < SLIPS_BEFORE_ASKING:
        return False
    stored = plans.stored_slips(ws.vault, task.uuid)
    began = last_instant(task.carried_from or date(1970, 1, 1), ws.zone)
    is_asked = any(waits or since >= began for since, waits in asked)
    return bool(task.slips // SLIPS_BEFORE_ASKING > stored // SLIPS_BEFORE_ASKING and not is_asked)


def _about_timers(ws: Workspace) -> Iterator[Question]:
    """The timers go on running, since the user may really be at work."""
    if not timers.running(ws.vault):
        return
    from aldus_cli.store import time_entries

    for spell in time_entries.forgotten(ws):
        for commitment in records.find(ws, Commitment, id=spell.commitment):
            if not time_entries.already_asked(ws, commitment, spell.start):
                yield time_entries.question(ws, commitment, spell.start, None)
