"""Values as the vault stores them, and back."""

import json
from dataclasses import asdict
from datetime import UTC, date, datetime, time, tzinfo
from enum import Enum
from typing import Any

from aldus_cli.model.alarms import MOST_ALARMS, Alarm
from aldus_cli.model.anchors import Offset
from aldus_cli.model.recurrence import Series
from aldus_cli.model.results import plain
from aldus_cli.model.times import Repeat, When

# The other fields of a repeat and of a series are stored only where they are set.
_ALWAYS_STORED = frozenset("unit every weekdays nth month_days months at from_completion start until count".split()) | {
    "day",
    "dates",
    "zone",
    "first",
    "restore",
}


def stored(value: Any) -> Any:
    match value:
        case Enum():
            return value.value
        case bool():
            return int(value)
        case datetime():
            return value.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
        case date():
            return value.isoformat()
        case Repeat() | Series():
            return as_json({name: one for name, one in asdict(value).items() if one or name in _ALWAYS_STORED})
        case Offset():
            given = asdict(value) | {"counted_from": stored(value.counted_from)}
            return as_json({name: one for name, one in given.items() if one != getattr(Offset, name)})
        case list() | tuple() | dict():
            return as_json(value)
    return value


def as_json(value: Any) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False, separators=(",", ":"))


def instant(text: str, zone: tzinfo) -> datetime:
    return datetime.fromisoformat(text).astimezone(zone)


def optional_instant(text: str | None, zone: tzinfo) -> datetime | None:
    return instant(text, zone) if text else None


def when(text: str, zone: tzinfo) -> When:
    return instant(text, zone) if "T" in text else date.fromisoformat(text)


def optional_when(text: str | None, zone: tzinfo) -> When | None:
    return when(text, zone) if text else None


def optional_day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def offset(text: str) -> Offset:
    given = json.loads(text)
    clocks = {name: time.fromisoformat(given[name]) for name in ("clock", "until") if name in given}
    return Offset(**given | clocks | {"counted_from": optional_when(given.get("counted_from"), UTC)})


def alarms(stored: str | list[Any]) -> tuple[Alarm, ...]:
    """From a column, or as a series keeps them."""
    if stored == "[]":
        return ()
    return tuple(
        Alarm(**one | {"at": optional_when(one["at"], UTC), "clock": one["clock"] and time.fromisoformat(one["clock"])})
        for one in (json.loads(stored) if isinstance(stored, str) else stored)
    )


def are_alarms(stored: Any) -> bool:
    """For what came in a file."""
    found = alarms(stored)
    return len(found) <= MOST_ALARMS and all(one.is_in_range and isinstance(one.clock, time | None) for one in found)


def series(text: str) -> Series:
    fields = json.loads(text)
    dates = {name: (datetime if "T" in at else date).fromisoformat(at) for name, at in fields["dates"].items()}
    return Series(**fields | {"day": date.fromisoformat(fields["day"]), "dates": dates})


def repeat(text: str) -> Repeat:
    fields: dict[str, Any] = json.loads(text)
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    fields["at"] = fields["at"] and time.fromisoformat(fields["at"])
    fields["start"], fields["until"] = optional_day(fields["start"]), optional_day(fields["until"])
    fields |= {name: time.fromisoformat(fields[name]) for name in ("ends", "first_at") if name in fields}
    fields["also_at"] = tuple(map(time.fromisoformat, fields.get("also_at", ())))
    fields["places"] = tuple((nth, tuple(weekdays)) for nth, weekdays in fields.get("places", ()))
    fields["breaks"] = tuple(tuple(map(date.fromisoformat, days)) for days in fields.get("breaks", ()))
    return Repeat(**fields)
