"""How work is timed from something else, its anchor: a calendar's event or another commitment."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal

from aldus_cli.model.alarms import Alarm, earlier
from aldus_cli.model.results import Result
from aldus_cli.model.times import When, day_of

Side = Literal["before", "on", "after"]


@dataclass(frozen=True)
class Offset(Result):
    """With no amount it is any time on that side of the anchor. `minutes` of 0 is at once."""

    side: Side = "before"
    is_due: bool = False  # it gives a deadline, and not a window
    minutes: int | None = None
    months: int = 0
    days: int = 0
    weekday: int | None = None  # "the Friday before"
    clock: time | None = None
    until: time | None = None  # the end of a part of the day
    counted_from: When | None = None  # where the anchor began when the dates were last worked out
    event: str | None = None  # the UID, if the anchor is an event
    apart: int | None = None  # the fewest days between two occurrences, if that event repeats

    @property
    def fields(self) -> tuple[str, ...]:
        return ("deadline",) if self.is_due else ("window_start", "window_end")

    @property
    def has_amount(self) -> bool:
        return bool(self.minutes is not None or self.months or self.days or self.weekday is not None or self.clock)

    def dates(self, start: When, end: When, zone: tzinfo) -> dict[str, When | None]:
        """The values of its `fields`, for an anchor with these bounds. A last day is included."""
        first, last = self._bounds(end if self.side == "after" else start, zone)
        return {"deadline": last or first} if self.is_due else {"window_start": first, "window_end": last}

    def _bounds(self, edge: When, zone: tzinfo) -> tuple[When, When | None]:
        sign = 1 if self.side == "after" else -1
        if self.side != "on" and not self.has_amount:
            if isinstance(edge, datetime):
                return edge, edge.date() if sign > 0 else None
            return edge + timedelta(days=sign), None
        if self.minutes is not None and isinstance(edge, datetime):
            return earlier(edge, -sign * self.minutes), None
        day = self._day(day_of(edge), sign, zone)
        if self.clock is None:
            return day, day
        return datetime.combine(day, self.clock, zone), datetime.combine(day, self.until, zone) if self.until else None

    def _day(self, edge: date, sign: int, zone: tzinfo) -> date:
        days = self.days + (self.minutes or 0) // (24 * 60)
        if self.weekday is not None:
            days += (sign * (self.weekday - edge.weekday()) - 1) % 7 + 1
        return day_of(Alarm(months=-sign * self.months, days=-sign * days).when(edge, zone) or edge)


def bounds_of(
    deadline: When | None, start: When | None, end: When | None, minutes: int | None
) -> tuple[When, When] | None:
    """When a commitment is, as an anchor."""
    if deadline or start is None:
        return (deadline, deadline) if deadline else None
    return start, end or (earlier(start, -(minutes or 0)) if isinstance(start, datetime) else start)
