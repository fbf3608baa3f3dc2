"""Proactive rules. Each proposes through the gate with its evidence, and about any one record only once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.approvals import Gate
from aldus_cli.model.records import Actor, Commitment, Memory, MemoryKind, MemoryState, Record, Status
from aldus_cli.model.times import WEEKDAYS
from aldus_cli.store import plans, records
from aldus_cli.store.criteria import Span
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.sameness import fingerprint

# One more than the slip at which the user is asked.
_SLIPS_TO_DROP = 4
CAPTURES_TO_REPEAT, CAPTURED_WITHIN = 3, timedelta(days=120)
_GOAL_UNTOUCHED = timedelta(days=180)


class Suggestion(NamedTuple):
    type: str
    about: list[Record]
    reason: str
    details: dict[str, str]


def suggest(ws: Workspace) -> list[Action]:
    gate, made = Gate(replace(ws, actor=Actor.PLANNER)), []
    for one in (*_slipping(ws), *_chores(ws), *_goals(ws)):
        if plans.suggested_about(ws.vault, one.type).isdisjoint(record.uuid for record in one.about):
            made.append(
                gate.propose(one.type, *(record.id or 0 for record in one.about), reason=one.reason, **one.details)
            )
    return made


def _slipping(ws: Workspace) -> Iterator[Suggestion]:
    for commitment in records.open_commitments(ws, deadline=None):
        is_in_hand = commitment.worked_minutes or commitment.started_at or commitment.snoozed_until
        if commitment.slips >= _SLIPS_TO_DROP and not is_in_hand:
            yield Suggestion("cancel", [commitment], f"it was put off {commitment.slips} times and never started", {})


def _chores(ws: Workspace) -> Iterator[Suggestion]:
    groups: dict[object, list[Commitment]] = defaultdict(list)
    for commitment in records.find(ws, Commitment, created_at=Span(since=ws.now() - CAPTURED_WITHIN), parent=None):
        if commitment.status != Status.CANCELLED:
            groups[fingerprint(commitment.title)].append(commitment)
    for same in groups.values():
        days = sorted({one.created_at.date() for one in same if one.created_at})
        if len(days) >= CAPTURES_TO_REPEAT and not any(one.rule for one in same):
            gap = round(median((later - earlier).days for earlier, later in pairwise(days)))
            rule = _rule(gap, days[-1])
            evidence = ", ".join(ws.voice().day(day) for day in days[-5:])
            yield Suggestion("make_repeat", list(same), f"you captured it on {evidence}", {"repeat": rule})


def _rule(gap: int, latest: date) -> str:
    if 6 <= gap <= 8:
        return f"every {WEEKDAYS[latest.weekday()]}"
    if 27 <= gap <= 33:
        return "every month"
    return "every day" if gap == 1 else f"every {gap} days"


def _goals(ws: Workspace) -> Iterator[Suggestion]:
    since = ws.now() - _GOAL_UNTOUCHED
    for goal in records.find(ws, Memory, kind=MemoryKind.GOAL, state=MemoryState.ACTIVE, created_at=Span(before=since)):
        if not goal.pinned and not plans.is_touched_or_served(ws.vault, goal.uuid, since):
            yield Suggestion(
                "archive_memory", [goal], f"nothing has touched or served it for {_GOAL_UNTOUCHED.days} days", {}
            )
