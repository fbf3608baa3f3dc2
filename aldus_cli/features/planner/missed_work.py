"""Work whose time has passed. It comes back, the slip is counted, and the user is asked where that is theirs to say."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import date, datetime, timedelta

from aldus_cli.features.commitments import held_time, repeats
from aldus_cli.features.planner.world import DEFAULT_MINUTES
from aldus_cli.model.records import Actor, Commitment, CommitmentKind, Question
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of, last_instant
from aldus_cli.store import codec, plans, records, state
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

SLIPS_BEFORE_ASKING = 3
_ASKED = "passed windows"


def is_missed_appointment(commitment: Commitment, now: datetime) -> bool:
    start = commitment.fixed_at if commitment.kind == CommitmentKind.TASK else None
    if start is None or commitment.rule or commitment.started_at or commitment.snoozed_until or commitment.waiting_on:
        return False
    return start.timestamp() + 60 * (commitment.minutes or DEFAULT_MINUTES) <= now.timestamp()


def note_passed(ws: Workspace, stored: list[plans.Slot], *, by_user: bool) -> None:
    """A slot that passes is placed again at once. It counts as a slip when the day is over or the user plans anew."""
    now = ws.now()
    passed = {slot.record for slot in stored if slot.stop <= now} | set(state.get(ws.vault, "slots passed", []))
    counts_now = by_user or state.get(ws.vault, "planned") != str(now.date())
    state.put(ws.vault, "slots passed", [] if counts_now else sorted(passed))
    repeats.replace_missed(ws)
    _catch_up(ws, passed if counts_now else set())


def _catch_up(ws: Workspace, passed_slots: Collection[str]) -> None:
    """`passed_slots` are the UUIDs of the commitments whose slot went by."""
    now = ws.now()
    with_window = [c for c in records.open_commitments(ws, id=plans.maybe_over(ws)) if c.kind == CommitmentKind.TASK]
    passed = {c.uuid: c for c in with_window if _window_has_passed(ws, c, now)}
    if passed and held_time.away_at(ws, now.date(), held_time.time_away(ws, now.date(), now.date())):
        passed = {}  # it comes back with the user
    unmet = records.open_commitments(ws, uuid=list(passed_slots)) if passed_slots else []
    slipped = {c.uuid: c for c in unmet} | passed
    held = _bring_back(ws, passed.values()) if passed else set()
    with ws.change("counted a slip of", Actor.PLANNER) as changes:
        changes.reason = "its time passed"
        for commitment in slipped.values():
            if _counts(commitment) and commitment.id not in held:
                _count(ws, changes, commitment)
    with ws.change("asked about", Actor.PLANNER) as changes:
        changes.reason = "an appointment is never moved without asking"
        for commitment in with_window:
            if is_missed_appointment(commitment, now):
                _ask_if_missed(ws, changes, commitment)


def _window_has_passed(ws: Workspace, commitment: Commitment, now: datetime) -> bool:
    if commitment.fixed_at or commitment.snoozed_until or commitment.waiting_on or commitment.blocked_by:
        return False
    return commitment.window_end is not None and last_instant(commitment.window_end, ws.zone) <= now


def _counts(commitment: Commitment) -> bool:
    is_excused = commitment.deadline or commitment.rule or commitment.fixed_at or commitment.blocked_by
    is_put_off = commitment.snoozed_until or commitment.kind != CommitmentKind.TASK
    return not (is_excused or is_put_off or commitment.started_at or commitment.worked_minutes)


def _bring_back(ws: Workspace, commitments: Collection[Commitment]) -> set[int | None]:
    """Through the gate. Returns those that it has been asked about before: the move waits, or the user refused it."""
    from aldus_cli.features.gate.approvals import Gate

    gate, asked = Gate(replace(ws, actor=Actor.PLANNER)), set(state.get(ws.vault, _ASKED, []))
    keys = {commitment.id: f"{commitment.id} {codec.stored(commitment.window_end)}" for commitment in commitments}
    by_day: dict[date | None, list[int]] = defaultdict(list)
    for commitment in (one for one in commitments if keys[one.id] not in asked):
        by_day[_new_day(ws, commitment)].append(commitment.id or 0)
    for day, ids in by_day.items():
        gate.propose("move_slipped", *ids, reason="its time passed", day=day)
    state.put(ws.vault, _ASKED, sorted(keys.values()))
    return {number for number, key in keys.items() if key in asked}


def _new_day(ws: Workspace, commitment: Commitment) -> date | None:
    """With a deadline, that alone now bounds it. Otherwise it goes to today, or from a workday to the next workday."""
    if commitment.deadline:
        return None
    day, workdays = ws.now().date(), ws.settings.conventions.workdays
    was_on_a_workday = day_of(commitment.window_end or day).weekday() in workdays
    while was_on_a_workday and day.weekday() not in workdays:
        day += timedelta(days=1)
    return day


def _count(ws: Workspace, changes: Changes, commitment: Commitment) -> None:
    slips, say = commitment.slips + 1, ws.voice()
    records.update(changes, commitment, slips=slips)
    changes.about(commitment.uuid)
    if slips % SLIPS_BEFORE_ASKING == 0 and not plans.is_asked(ws.vault, commitment.uuid, "slip", None):
        text = say("“{title}” was put off {n} times. What now?", title=excerpt(commitment.title), n=slips)
        _ask(
            changes,
            commitment,
            "slip",
            text,
            {"do": say("Do it today"), "move": say("Move it to next week"), "drop": say("Drop it")},
        )


def _ask_if_missed(ws: Workspace, changes: Changes, commitment: Commitment) -> None:
    say = ws.voice()
    when = say.window(commitment.window_start, commitment.window_end)
    # One that the user deleted is not asked again about the same time.
    if not plans.is_asked(ws.vault, commitment.uuid, "missed", commitment.fixed_at):
        text = say("“{title}” was set for {when}. What became of it?", title=excerpt(commitment.title), when=when)
        _ask(
            changes,
            commitment,
            "missed",
            text,
            {
                "done": say("It is done"),
                "do": say("Do it today"),
                "tomorrow": say("Move it to tomorrow"),
                "drop": say("Drop it"),
            },
        )
        changes.about(commitment.uuid)


def _ask(changes: Changes, about: Commitment, kind: str, text: str, options: dict[str, str]) -> None:
    question = Question(
        kind=kind,
        text=text,
        values=tuple(options),
        options=tuple(options.values()),
        about=about.id,
        private=about.private,
    )
    records.add(changes, question, source=None, project=None)
