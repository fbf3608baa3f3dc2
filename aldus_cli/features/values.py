"""The values of flags and drafts: read as a capture would read them, and written so that they read back."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any

from aldus_cli.model import repeat_words
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.fields import Field, Type
from aldus_cli.model.records import IMPORTANCE_NAMES, Record
from aldus_cli.model.text import checked, choice, excerpt
from aldus_cli.model.times import Role, TimeMention, When, day_of, first_instant
from aldus_cli.store import records
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import dates

_MAX_MINUTES = 600_000
_ANSWERS = dict.fromkeys(("yes", "y", "true", "是"), True) | dict.fromkeys(("no", "n", "false", "否"), False)


def read(ws: Workspace, record: Record, name: str, field: Field, value: Any) -> dict[str, Any]:
    """The fields that an edit's argument sets. A repeat, a project and tags take more than reading."""
    is_cleared = is_none(value) and (field.optional or field.type in (Type.IMPORTANCE, Type.COUNT))
    if field.type == Type.PERIOD:
        return dict(zip((field.name, field.end), (None, None) if is_cleared else period(ws, value), strict=True))
    readers: dict[Type, Callable[[], Any]] = {
        Type.TEXT: lambda: checked(value, f"The {name}").strip(),
        Type.COUNT: lambda: _whole_number(name, value),
        Type.PERCENT: lambda: percent(value),
        Type.ZONE: lambda: zone(value),
        Type.FLAG: lambda: flag(name, value),
        Type.CHOICE: lambda: choice(field.choices, value, f"a {name} of {record.type}"),
        Type.MINUTES: lambda: minutes(value),
        Type.IMPORTANCE: lambda: importance(value),
        Type.DAY: lambda: day_of(period(ws, value)[0]),
        Type.INSTANT: lambda: first_instant(period(ws, value)[0], ws.zone),
        Type.WHEN: lambda: period(ws, value)[0],
        Type.DEADLINE: lambda: deadline(ws, value),
        Type.RECORD: lambda: records.get(ws, _whole_number(name, value)).id,
    }
    return {field.name: field.default if is_cleared else readers[field.type]()}


def written(record: Record, field: Field) -> str:
    value = getattr(record, field.name)
    match field.type:
        case Type.PERIOD:
            end = getattr(record, field.end)
            if end is None and value and not isinstance(value, datetime):
                return f"from {value}"
            return _written(value) if end in (None, value) else f"{_written(value)}..{_written(end)}"
        case Type.REPEAT:
            return repeat_words.describe(value, "en") if value else ""
        case Type.ALARMS:
            return "; ".join(alarm.written(record.zone_shown) for alarm in value)
        case Type.TAGS:
            return " ".join(value)
        case Type.FLAG:
            return "yes" if value else "no"
    return _written(value)


def flag(name: str, value: str | bool) -> bool:
    if (answer := _ANSWERS.get(value.strip().lower()) if isinstance(value, str) else bool(value)) is None:
        raise InvalidInput(f"The field {name} takes yes or no.")
    return answer


def _whole_number(name: str, value: str | int) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 10):
        raise InvalidInput(f"The field {name} takes a whole number, not “{excerpt(text)}”.")
    return int(text)


def is_none(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in ("", "none", "无")


def period(ws: Workspace, value: str | When) -> tuple[When, When | None]:
    """Its start and end. A day ends on itself; "after 3pm" with its day; "3pm" and "after Friday" have no end."""
    if isinstance(value, datetime):
        return (value.astimezone(ws.zone) if value.tzinfo else value.replace(tzinfo=ws.zone)), None
    if isinstance(value, date):
        return value, value
    mention, start = _mention(ws, value)
    start = mention.opens or start
    if isinstance(start, datetime):
        return start, start.date() if mention.open_ended else mention.end
    return start, mention.end or (None if mention.open_ended else start)


def later_day(ws: Workspace, when: str | date) -> date:
    day = day_of(period(ws, when)[0])
    if day <= ws.now().date():
        raise InvalidInput(f"{ws.voice().day(day)} is not after today. For a time today, use `aldus move`.")
    return day


def is_clock_time(ws: Workspace, value: str | When) -> bool:
    return isinstance(value, str) and _mention(ws, value)[0].clock is not None


def minutes_between(ws: Workspace, value: str | When) -> int | None:
    """The length of a range of clock times, such as "2-4pm". A part of a day has none."""
    return _mention(ws, value)[0].minutes if isinstance(value, str) else None


def closed_period(ws: Workspace, value: str) -> tuple[When, When]:
    """As the calendar has it: "this week" begins on its first day, not today."""
    mention, start = _mention(ws, value)
    return start, mention.end or start


def deadline(ws: Workspace, value: str | When) -> When:
    if not isinstance(value, str):
        return period(ws, value)[0]
    mention, start = _mention(ws, value)
    return mention.due or mention.end or start


def repeat(ws: Workspace, value: str) -> TimeMention:
    if mention := dates.read_repeat(value, ws.now(), ws.settings.conventions):
        return mention
    raise InvalidInput(f"Cannot read “{excerpt(value)}” as a repeat. Try “every tuesday” or “every 2 weeks”.")


def minutes(value: str | int) -> int:
    number = value if isinstance(value, int) else dates.read_minutes(value)
    if number is None or not 0 < number <= _MAX_MINUTES:
        raise InvalidInput(f"Cannot read “{excerpt(str(value))}” as a length of time. Try 45, 90m or 2h.")
    return number


def percent(value: str | int) -> int:
    text = str(value).strip().removesuffix("%").strip()
    if not (text.isdecimal() and len(text) < 4 and int(text) <= 100):
        raise InvalidInput(f"Progress is a number from 0 to 100, not “{excerpt(str(value))}”.")
    return int(text)


def zone(value: str) -> str:
    """A zone's name, from that name or from its city alone."""
    from zoneinfo import available_timezones

    wanted = value.strip().replace(" ", "_").lower()
    names = sorted(name for name in available_timezones() if wanted in (name.lower(), name.lower().split("/")[-1]))
    if not names:
        raise InvalidInput(f"“{excerpt(value)}” is not a time zone. Try a name such as Asia/Tokyo.")
    return next((name for name in names if name.lower() == wanted), names[0])


def importance(value: str | int) -> int:
    name = str(value).strip().lower()
    if level := IMPORTANCE_NAMES.get(name) or {str(n): n for n in IMPORTANCE_NAMES.values()}.get(name):
        return level
    raise InvalidInput(f"Importance is 1 to 5, or one of {', '.join(IMPORTANCE_NAMES)}; not “{excerpt(name)}”.")


def tags(values: Iterable[str]) -> list[str]:
    """Tags are single words in lower case. One value may hold several."""
    words = [word for value in values for word in checked(value, "The tag").replace(",", " ").split()]
    return list(dict.fromkeys(checked(word.lstrip("#"), "The tag").lower() for word in words))


def _mention(ws: Workspace, value: str) -> tuple[TimeMention, When]:
    mention = dates.read_when(value, ws.now(), ws.settings.conventions)
    if mention and mention.role == Role.IMPOSSIBLE:
        raise InvalidInput(f"No calendar has “{excerpt(value)}”.")
    if (
        mention is None
        and ".." in value
        and all(dates.read_when(one, ws.now(), ws.settings.conventions) for one in value.split("..", 1))
    ):
        raise InvalidInput(f"“{excerpt(value)}” would end before it starts.")
    if mention is None or mention.start is None or mention.repeat:
        raise InvalidInput(f"Cannot read “{excerpt(value)}” as a time. Try friday, “fri 3pm” or 2026-03-13.")
    return mention, mention.start


def _written(value: object) -> str:
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else "" if value is None else str(value)
