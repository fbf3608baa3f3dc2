"""Joins the mentions of one clause into the times of one piece of work."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from aldus_cli.model.times import Repeat, Role, TimeMention, When, day_of
from aldus_cli.text.dates.joining import joined


@dataclass(frozen=True)
class Timing:
    """The times of one piece of work."""

    deadline: When | None = None
    window_start: When | None = None
    window_end: When | None = None  # None for a lone clock time and for an open-ended window
    minutes: int | None = None
    repeat: Repeat | None = None
    day_in_doubt: bool = False
    impossible: bool = False


class LastOfClause(TimeMention):
    """A mention that no later one may be joined to, because another verb comes between."""


def is_dating(mention: TimeMention) -> bool:
    return mention.start is not None and mention.role in (Role.DEADLINE, Role.WINDOW)


def timing_of(mentions: Sequence[TimeMention], now: datetime) -> Timing:
    """The first deadline and the first window count. A clock time goes to the day that stands apart from it."""
    try:
        dated, *later = (_joined(clause, now) for clause in _clauses(mentions))
        # A later clause may add a day ("start Monday and finish by Friday"), but its hour or repeat is its own.
        dated += [mention for clause in later for mention in clause if not (mention.clock or mention.repeat)]
    except (ValueError, OverflowError):  # beyond the calendar's years
        dated = []
    deadline = next((mention for mention in dated if mention.role is Role.DEADLINE), None)
    window = next((mention for mention in dated if mention.role is Role.WINDOW), None)
    due = (deadline.due or deadline.end or deadline.start) if deadline else None
    if deadline and due and window and window.start and day_of(window.start) > day_of(due):
        if isinstance(window, LastOfClause) and window.weekday_only and deadline.weekday_only:
            due += timedelta(weeks=1)  # "start Monday and finish by Friday"
        else:
            window = None  # "the rota for June by Friday": work cannot start after it is due
    return Timing(
        deadline=due,
        window_start=(window.opens or window.start) if window else None,
        window_end=_window_end(window) if window else None,
        minutes=_minutes(mentions),
        repeat=next((mention.repeat for mention in dated if mention.repeat), None),
        day_in_doubt=any(mention.day_in_doubt for mention in dated),
        impossible=any(mention.role is Role.IMPOSSIBLE for mention in mentions),
    )


def _clauses(mentions: Sequence[TimeMention]) -> list[list[TimeMention]]:
    clauses: list[list[TimeMention]] = [[]]
    for mention in filter(is_dating, mentions):
        clauses[-1].append(mention)
        if isinstance(mention, LastOfClause):
            clauses.append([])
    return clauses


def _minutes(mentions: Sequence[TimeMention]) -> int | None:
    """A stated length comes before that of a range of hours."""
    stated_first = sorted(mentions, key=lambda mention: mention.role is not Role.DURATION)
    return next((mention.minutes for mention in stated_first if mention.minutes), None)


def _window_end(window: TimeMention) -> When | None:
    if window.open_ended:
        return None
    return window.end or (None if isinstance(window.start, datetime) else window.start)


def _joined(clause: list[TimeMention], now: datetime) -> list[TimeMention]:
    if len(clause) < 2:
        return clause
    return joined(clause, now)
