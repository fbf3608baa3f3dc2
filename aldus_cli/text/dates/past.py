"""Times read backwards, for what has already happened: "monday" is the last one, and not the next."""

import re
from datetime import date, datetime, time, timedelta

from aldus_cli.model.times import Conventions
from aldus_cli.text.dates import _moment, _range
from aldus_cli.text.dates.values import Context, Moment

_DAYS_IN = {"week": 7, "month": 28, "year": 365}
_BARE_HOUR = re.compile(r"[01]?[0-9]|2[0-3]")
_EITHER_HALF = re.compile(r"(?:at )?(?:[1-9]|1[01])(?:[:.][0-5][0-9]|点[半0-9]*分?)?")


def read(text: str, now: datetime, conventions: Conventions) -> Moment | None:
    """A day that comes round is the latest that has begun. A time with no day is the caller's to place."""
    found = ahead(text, now, conventions)
    if not found or found.impossible or found.cycle not in _DAYS_IN or found.first <= now.date():
        return found
    step = timedelta(days=_DAYS_IN[found.cycle])
    earlier = (ahead(text, now - step * rounds, conventions) for rounds in range(1, 5))
    return next((one for one in earlier if one and not one.impossible and one.first <= now.date()), found)


def ahead(text: str, now: datetime, conventions: Conventions) -> Moment | None:
    found = (_range if ".." in text else _moment)(text, Context(now, now.date(), conventions))
    return found[0] if found else None


def as_clock(text: str) -> str:
    """Where a time of day is expected, "9" is an hour and not the 9th."""
    return f"{text.strip()}:00" if _BARE_HOUR.fullmatch(text.strip()) else text.strip()


def other_half(text: str, clock: time) -> time | None:
    """What else "9:30" may mean."""
    return clock.replace(hour=(clock.hour + 12) % 24) if _EITHER_HALF.fullmatch(text) else None


def around(day: date, clock: time, now: datetime) -> list[int]:
    """When the clock shows that time on the day and its neighbours, in Unix seconds. A clock change can repeat it."""
    days = (day + timedelta(days=shift) for shift in (-1, 0, 1))
    walls = [datetime.combine(one, clock, now.tzinfo) for one in days]
    # In an hour that the clocks skip, the second fold comes first, and is no time at all.
    return sorted(
        {int(max(wall.replace(fold=fold).timestamp(), wall.timestamp())) for wall in walls for fold in (0, 1)}
    )
