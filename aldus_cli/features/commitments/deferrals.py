"""Putting work off: moving it, snoozing it, and making it wait on other work or on a person."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from typing import Any, Literal

from aldus_cli.features import values
from aldus_cli.features.commitments import kinds, repeats
from aldus_cli.features.commitments.kinds import FOLLOW_UP_AFTER
from aldus_cli.features.commitments.work import get_open
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind, LinkKind
from aldus_cli.model.text import checked
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.store import links, placements, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Feature, Workspace

Target = Literal["deadline", "window"]


def moved(
    ws: Workspace, commitment: Commitment, start: When, end: When | None, target: Target | None = None
) -> dict[str, Any]:
    """The dates after a move. It sets the window, or the deadline when the new time lies past it.

    A day keeps the time of day that it replaces.
    """
    deadline = commitment.deadline
    is_past = deadline is not None and first_instant(start, ws.zone) >= last_instant(deadline, ws.zone)
    is_past &= start != deadline
    new: dict[str, When | None] = {"snoozed_until": None}
    if target == "deadline" or (target is None and is_past):
        new["deadline"] = with_time_of(deadline, end or start)
    if target == "window" or (target is None and (not is_past or commitment.window_start)):
        old_start, old_end = commitment.window_start, commitment.window_end
        if start == end and isinstance(old_start, datetime) and not isinstance(start, datetime):
            start, end = with_time_of(old_start, start), old_end and old_end + (start - old_start.date())
        new |= {"window_start": start, "window_end": end}
    return kinds.fitted(ws, commitment, new)


def move(
    ws: Workspace,
    changes: Changes,
    commitment: Commitment,
    start: When,
    end: When | None,
    target: Target | None = None,
    scope: str | None = None,
) -> Commitment:
    records.update(changes, commitment, **moved(ws, commitment, start, end, target))
    changes.about(commitment.uuid)
    repeats.edited(ws, changes, commitment, records.fresh(ws, [commitment])[0], scope)
    [after] = records.fresh(ws, [commitment])
    placements.follow(ws, changes, commitment, after)
    return after


def on_its_day(ws: Workspace, commitment: Commitment, start: When, end: When | None) -> tuple[When, When | None]:
    """A clock time given alone stays on the day that the work is set for, if that is still to come."""
    own = commitment.window_start
    if own is None or day_of(own) <= ws.now().date() or day_of(commitment.window_end or own) != day_of(own):
        return start, end
    shift = day_of(own) - day_of(start)
    return start + shift, end and end + shift


def with_time_of(old: When | None, new: When) -> When:
    if isinstance(old, datetime) and not isinstance(new, datetime):
        return datetime.combine(new, old.time(), old.tzinfo)
    return new


class Deferring(Feature):
    def period(self, when: str) -> tuple[When, When | None]:
        """The start and end that these words stand for."""
        return values.period(self._ws, when)

    def move(self, *ids: int, when: str | When, target: Target | None = None, series: bool = False) -> list[Commitment]:
        span, keeps_day = values.period(self._ws, when), values.is_clock_time(self._ws, when)
        if day_of(span[1] or span[0]) < self._ws.now().date() and span[1]:
            raise InvalidInput("That time is past. To record a past date, use `aldus edit`.")
        with self._ws.change("moved") as changes:
            scope = "series" if series else None
            placed = ((c, on_its_day(self._ws, c, *span) if keeps_day else span) for c in get_open(self._ws, ids))
            return [move(self._ws, changes, commitment, *its, target, scope) for commitment, its in placed]

    def snooze(self, *ids: int, until: str | date) -> list[Commitment]:
        """Hide them until a day. "none" wakes them."""
        day = None if values.is_none(until) else values.later_day(self._ws, until)
        with self._ws.change("snoozed" if day else "woke") as changes:
            for commitment in records.get_all(self._ws, ids, Commitment):
                repeats.snoozed(changes, commitment, day)
                placements.follow(self._ws, changes, commitment, replace(commitment, snoozed_until=day))
            return self._set(changes, ids, snoozed_until=day)

    def wait(self, *ids: int, on: str, follow_up: str | date | None = None) -> list[Commitment]:
        """They leave the plan until the day to follow up, which is in a week unless given."""
        day = values.later_day(self._ws, follow_up) if follow_up else self._ws.now().date() + FOLLOW_UP_AFTER
        with self._ws.change("began waiting with") as changes:
            name = checked(on, "The name").strip()
            for own in (one for one in get_open(self._ws, ids) if one.kind == CommitmentKind.TASK):
                records.update(changes, own, kind=CommitmentKind.WAIT)
            return self._set(changes, ids, waiting_on=name, follow_up=day)

    def block(self, *ids: int, on: Iterable[int]) -> list[Commitment]:
        with self._ws.change("blocked") as changes:
            commitments = get_open(self._ws, ids)
            for blocker in get_open(self._ws, on):
                for commitment in commitments:
                    self._block(changes, commitment, blocker)
            return self._set(changes, ids)

    def unblock(self, *ids: int, on: Iterable[int] = ()) -> list[Commitment]:
        """From the given blockers, or else from all of them and from any person."""
        with self._ws.change("unblocked") as changes:
            blockers = records.get_all(self._ws, on, Commitment)
            commitments = records.get_all(self._ws, ids, Commitment)
            for commitment in commitments:
                freed = links.remove(changes, LinkKind.BLOCKED_BY, of=commitment, to=blockers)
                if not blockers and commitment.theirs and not freed:
                    how = f"`aldus done {commitment.id}` ends it, and `edit --kind task` takes it over"
                    raise Refused(f"{commitment.id} is someone else's. {how}.")
                if not blockers and not commitment.theirs and commitment.follow_up:
                    own = CommitmentKind.TASK if commitment.kind == CommitmentKind.WAIT else commitment.kind
                    freed += records.update(changes, commitment, kind=own, waiting_on=None, follow_up=None)
                if not freed:
                    raise Refused(f"{commitment.id} does not wait on {'that' if blockers else 'anything'}.")
                changes.about(commitment.uuid)
            return records.fresh(self._ws, commitments)

    def _set(self, changes: Changes, ids: Iterable[int], **fields: object) -> list[Commitment]:
        commitments = get_open(self._ws, ids)
        for commitment in commitments:
            if commitment.kind in OCCASIONS and any(fields.values()):
                raise Refused(
                    f"{commitment.id} happens at its time. To give it another: aldus move {commitment.id} WHEN"
                )
            if not fields or any(fields.values()):
                stop_timer(self._ws, changes, commitment.uuid)
            records.update(changes, commitment, **fields)
            changes.about(commitment.uuid)
        return records.fresh(self._ws, commitments)

    def _block(self, changes: Changes, commitment: Commitment, blocker: Commitment) -> None:
        if blocker.id in commitment.blocked_by:
            raise Refused(f"{commitment.id} already waits on {blocker.id}.")
        if path := _path(links.pairs(changes.vault, LinkKind.BLOCKED_BY), blocker.id or 0, commitment.id or 0):
            chain = " → ".join(map(str, [commitment.id, *path]))
            raise Refused(f"That would be a cycle, in which each waits on the next: {chain}.")
        records.settle(changes, commitment)
        links.add(changes, commitment, LinkKind.BLOCKED_BY, blocker)


def _path(pairs: list[tuple[int, int]], start: int, goal: int) -> list[int]:
    waits_on: dict[int, list[int]] = {}
    for waiting, blocker in pairs:
        waits_on.setdefault(waiting, []).append(blocker)
    paths, queue = {start: [start]}, deque([start])
    while queue and goal not in paths:
        current = queue.popleft()
        for following in waits_on.get(current, ()):
            if following not in paths:
                paths[following] = [*paths[current], following]
                queue.append(following)
    return paths.get(goal, [])
