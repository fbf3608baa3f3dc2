"""A reminder that the user set on a commitment: at a time of its own, or ahead of the commitment's."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from aldus_cli.model.results import Result
from aldus_cli.model.times import When, day_of

MOST_ALARMS = 20
_DAY_MINUTES = 24 * 60
# As far ahead as one can be.
MOST_MONTHS, MOST_DAYS = 24, 731


@dataclass(frozen=True)
class Alarm(Result):
    """It has `at`, or `minutes`, or else it is `months` and `days` ahead on the calendar, at `clock` if that is set."""

    at: When | None = None
    minutes: int | None = None
    months: int = 0
    days: int = 0
    clock: time | None = None

    def __post_init__(self) -> None:
        if isinstance(self.at, datetime):  # so that it is stored the same in any zone
            object.__setattr__(self, "at", self.at.astimezone(UTC).replace(microsecond=0))

    @property
    def is_in_range(self) -> bool:
        limits = ((self.minutes or 0, MOST_DAYS * _DAY_MINUTES), (self.months, MOST_MONTHS), (self.days, MOST_DAYS))
        is_on_calendar = self.at is None or 1 < self.at.year < date.max.year
        return is_on_calendar and all(type(count) is int and 0 <= count <= most for count, most in limits)

    def when(self, anchor: When | None, zone: tzinfo) -> When | None:
        """Its day or instant, for a commitment whose time is `anchor`. Hours before a day are on that day."""
        if self.at or anchor is None:
            return self.at.astimezone(zone) if isinstance(self.at, datetime) else self.at
        if self.minutes is not None and isinstance(anchor, datetime):
            return earlier(anchor, self.minutes)
        day = day_of(anchor) - timedelta(days=self.days + (self.minutes or 0) // _DAY_MINUTES)
        if self.months:
            from dateutil.relativedelta import relativedelta

            day -= relativedelta(months=self.months)
        return datetime.combine(day, self.clock, zone).astimezone(UTC).astimezone(zone) if self.clock else day

    def written(self, zone: tzinfo) -> str:
        """In English that reads back as the same."""
        if own := self.when(None, zone):
            return f"{own:%Y-%m-%d %H:%M}" if isinstance(own, datetime) else str(own)
        hours, minutes = divmod(self.minutes or 0, 60)
        counts = {"month": self.months, "day": self.days, "hour": hours, "minute": minutes}
        length = " ".join(f"{count} {unit}{'s' * (count > 1)}" for unit, count in counts.items() if count)
        ahead = f"{length} before" if length else "on the day" if self.minutes is None else "on time"
        return f"{ahead} at {self.clock:%H:%M}" if self.clock else ahead


def earlier(instant: datetime, minutes: int) -> datetime:
    """By elapsed time, also across a change of the clocks."""
    return (instant.astimezone(UTC) - timedelta(minutes=minutes)).astimezone(instant.tzinfo)


def carried(alarms: tuple[Alarm, ...]) -> tuple[Alarm, ...]:
    """Those that a repeat's next occurrence has too."""
    return tuple(alarm for alarm in alarms if alarm.at is None)
