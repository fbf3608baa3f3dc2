"""What a repeat's next occurrence is made from."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli.model.fields import Field, Type
from aldus_cli.model.times import When, day_of

DATES = ("deadline", "window_start", "window_end")


@dataclass(frozen=True)
class Series:
    """One occurrence as the series has it. Clock times are wall times in `zone`, so a clock change leaves them be."""

    day: date
    dates: Mapping[str, When]
    zone: str | None
    first: str | None = None  # the UUID of the first occurrence; None on that one itself
    restore: Mapping[str, Any] = field(default_factory=dict)  # the series' values of fields changed for this one only

    @classmethod
    def of(cls, dates: Mapping[str, When | None], zone: tzinfo, today: date) -> "Series":
        wall = {name: _wall(when, zone) for name in DATES if (when := dates.get(name))} or dict.fromkeys(
            DATES[1:], today
        )
        return cls(day_of(wall.get("window_start") or wall["deadline"]), wall, getattr(zone, "key", None))

    def on(self, day: date) -> "Series":
        shift = day - self.day
        return replace(self, day=day, dates={name: when + shift for name, when in self.dates.items()})

    def resolved(self, fallback: tzinfo) -> dict[str, When | None]:
        zone = fallback
        with suppress(KeyError, ValueError):
            zone = ZoneInfo(self.zone) if self.zone else fallback
        return {name: _instant(self.dates.get(name), zone, fallback) for name in DATES}


def restore_key(carried: Field) -> str:
    return "project_uuid" if carried.type == Type.PROJECT else carried.name


def _wall(when: When, zone: tzinfo) -> When:
    return when.astimezone(zone).replace(tzinfo=None, fold=0) if isinstance(when, datetime) else when


def _instant(when: When | None, zone: tzinfo, shown_in: tzinfo) -> When | None:
    return when.replace(tzinfo=zone).astimezone(UTC).astimezone(shown_in) if isinstance(when, datetime) else when
