"""A look back at a day or a week, and a look over the open work by project and topic.

A topic is a tag or a word that several commitments share. Nothing is stored.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from aldus_cli.features import values
from aldus_cli.features.commitments import stretches
from aldus_cli.features.records import timesheet
from aldus_cli.model.records import OCCASIONS, Commitment, Status
from aldus_cli.model.results import Result
from aldus_cli.model.times import day_of, first_instant, last_instant
from aldus_cli.store import passed_slots, past_plans, plans, records
from aldus_cli.store.criteria import Span
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.sameness import topics

STALE_AFTER = timedelta(days=21)


@dataclass(frozen=True)
class ProjectTime(Result):
    project: str | None
    minutes: int  # as `aldus time` has them
    completed: int


@dataclass(frozen=True)
class Spent(Result):
    commitment: Commitment
    planned_minutes: int
    worked_minutes: int


@dataclass(frozen=True, kw_only=True)
class Review(Result):
    first: date
    last: date
    done: tuple[Commitment, ...]
    slipped: tuple[Commitment, ...]  # also missed occurrences and deadlines
    stale: tuple[Commitment, ...]  # undated, and untouched for three weeks
    waiting: tuple[Commitment, ...]  # on a person or on other work
    projects: tuple[ProjectTime, ...]
    leftovers: tuple[Commitment, ...]  # planned, set or due for then, still open, and given no later time
    time: tuple[Spent, ...]  # the longest first
    planned_minutes: int
    worked_minutes: int


def days_of(ws: Workspace, period: str) -> tuple[date, date]:
    """A review looks back, so "monday" is the last one."""
    period = {"day": "today", "week": "this week"}.get(period.strip().lower(), period)
    first, last = map(day_of, values.closed_period(ws, period))
    if first > ws.now().date():
        behind = stretches.read(ws, period)
        return day_of(behind.start), day_of(behind.end or behind.start)
    return first, last


def review(ws: Workspace, first: date, last: date) -> Review:
    now = ws.now()
    opens, closes = first_instant(first, ws.zone), last_instant(last, ws.zone)
    with ws.vault.snapshot():
        closed = records.find(ws, Commitment, closed_at=Span(opens, closes))
        done, current = [c for c in closed if c.status == Status.COMPLETED], records.open_commitments(ws)
        slipped, touched = plans.slipped(ws.vault, opens, closes), plans.touched(ws.vault, now - STALE_AFTER)
    slipped |= passed_slots.between(ws, opens, closes) | {c.uuid for c in current if _lapsed(ws, c, opens, closes)}
    slipped |= {c.uuid for c in current if c.deadline and opens < last_instant(c.deadline, ws.zone) <= min(closes, now)}
    report = timesheet.report(ws, (), opens, closes, "project")
    worked = {row.project: row.minutes for row in report.totals}
    time = _time(ws, first, last, report.entries)
    planned = {one.commitment.id for one in time if one.planned_minutes}
    until = min(last, now.date())
    completed = Counter(commitment.project for commitment in done)
    projects = (ProjectTime(name, worked.get(name, 0), completed[name]) for name in {**worked, **completed})
    return Review(
        first=first,
        last=last,
        done=tuple(done),
        slipped=tuple(c for c in current if c.uuid in slipped),
        stale=tuple(c for c in current if c.uuid not in touched and not _is_in_hand(c)),
        waiting=tuple(c for c in current if c.follow_up or c.blocked_by),
        projects=tuple(sorted(projects, key=lambda project: (-project.minutes, -project.completed))),
        leftovers=tuple(c for c in current if first <= until and _is_left_over(c, until, c.id in planned)),
        time=tuple(time),
        planned_minutes=sum(one.planned_minutes for one in time),
        worked_minutes=report.total_minutes,
    )


def _time(ws: Workspace, first: date, last: date, entries: Sequence[timesheet.TimeEntry]) -> list[Spent]:
    """Work that left a day's plan before its time came does not count as planned, unless it was taken up."""
    plans_then, worked, planned = past_plans.between(ws, first, last), Counter[int | None](), Counter[int | None]()
    for entry in entries:
        worked[entry.commitment] += entry.minutes
    found = records.find(ws, Commitment, uuid={uuid for _, uuid, _ in plans_then}) + records.find(
        ws, Commitment, id=[*worked]
    )
    known = {one.uuid: one for one in found}
    for day, uuid, slot in plans_then:
        if one := known.get(uuid):
            was_done = one.status == Status.COMPLETED and one.closed_at and one.closed_at.date() == day
            is_ahead = one.slot_start and one.slot_start.date() == day
            planned[one.id] += slot.minutes if slot.has_begun or was_done or is_ahead or worked[one.id] else 0
    spent = (Spent(one, planned[one.id], worked[one.id]) for one in known.values() if planned[one.id] or worked[one.id])
    return sorted(spent, key=lambda one: (-max(one.planned_minutes, one.worked_minutes), one.commitment.id))


def _is_left_over(one: Commitment, until: date, was_planned: bool) -> bool:
    if one.kind in OCCASIONS or one.snoozed_until or one.blocked_by or one.follow_up:
        return False
    set_for = one.carried_from or one.window_end or one.fixed_at
    dates = [day_of(when) for when in (set_for, one.deadline) if when]
    if dates:
        return min(dates) <= until
    return was_planned and not (one.window_start and day_of(one.window_start) > until)


def _lapsed(ws: Workspace, commitment: Commitment, opens: datetime, closes: datetime) -> bool:
    """Whether a window or an occurrence of it had gone by then, and no change has yet recorded that."""
    since = commitment.carried_from or commitment.missed_from
    return since is not None and last_instant(since, ws.zone) <= closes and opens < ws.now()


def _is_in_hand(commitment: Commitment) -> bool:
    dated = commitment.deadline or commitment.window_start or commitment.snoozed_until
    return bool(dated or commitment.follow_up or commitment.blocked_by)


@dataclass(frozen=True)
class Stream(Result):
    project: str | None
    topic: str | None
    commitments: tuple[Commitment, ...]


def streams(commitments: Sequence[Commitment]) -> list[Stream]:
    by_project: dict[str | None, list[Commitment]] = defaultdict(list)
    for commitment in commitments:
        by_project[commitment.project].append(commitment)
    order = sorted(by_project, key=lambda name: (name is None, (name or "").casefold()))
    return [stream for name in order for stream in _by_topic(name, by_project[name])]


def _by_topic(project: str | None, commitments: list[Commitment]) -> Iterator[Stream]:
    own = topics(project or "")
    named = [
        {f"#{tag}": f"#{tag}" for tag in c.tags} | {k: v for k, v in topics(c.title).items() if k not in own}
        for c in commitments
    ]
    counts = Counter(key for found in named for key in found)
    groups: dict[str | None, list[Commitment]] = defaultdict(list)
    labels: dict[str | None, str] = {}
    for commitment, found in zip(commitments, named, strict=True):
        shared = [key for key in found if counts[key] > 1]
        best = max(shared, key=lambda key: (key.startswith("#"), counts[key], len(key), key), default=None)
        groups[best].append(commitment)
        labels.setdefault(best, found.get(best or "", ""))
    rest = groups.pop(None, []) + [c for members in groups.values() if len(members) == 1 for c in members]
    for key, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield from [Stream(project, labels[key], tuple(members))] if len(members) > 1 else ()
    yield from [Stream(project, None, tuple(sorted(rest, key=lambda c: c.id or 0)))] if rest else ()
