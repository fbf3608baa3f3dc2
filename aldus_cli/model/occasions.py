"""The time that an appointment or time away takes, and the later times of one that repeats."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from aldus_cli.model import recurrence
from aldus_cli.model.recurrence import Series
from aldus_cli.model.times import Repeat, When, day_of, first_instant, last_instant

USUAL_MINUTES = 60
_DAY = timedelta(days=1)


class Occasion(NamedTuple):
    start: When
    end: When | None
    minutes: int | None = None
    series: Series | None = None

    def bounds(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """In UTC. With no end it lasts for its length, or for its day."""
        opens = first_instant(self.start, zone)
        if self.end is None and isinstance(self.start, datetime):
            return opens, opens + timedelta(minutes=self.minutes or USUAL_MINUTES)
        return opens, last_instant(self.end or self.start, zone)


def later(first: Occasion, rule: Repeat | None, zone: tzinfo, since: date) -> Iterator[Occasion]:
    """The occurrences after `first`, without those that are long over by `since`."""
    series = first.series
    if rule is None or series is None:
        return
    lasts = day_of(max(series.dates.values(), key=day_of)) - series.day
    for moved in recurrence.later(rule, series, since - lasts - 2 * _DAY):
        dates = moved.resolved(zone)
        if start := dates["window_start"]:
            end = dates["window_end"]
            if isinstance(start, datetime) and (end is None or (isinstance(end, datetime) and first.minutes)):
                end = Occasion(start, None, first.minutes).bounds(zone)[1].astimezone(zone)
            yield Occasion(start, end, first.minutes, moved)


def current(first: Occasion, rule: Repeat | None, now: datetime, zone: tzinfo) -> Occasion | None:
    """The occurrence that is on or comes next. None once all are over."""
    if first.bounds(zone)[1] > now:
        return first
    return next((one for one in later(first, rule, zone, now.date()) if one.bounds(zone)[1] > now), None)
