"""The values of flags and drafts, read as a capture would read them."""

from collections.abc import Iterable
from datetime import date, datetime

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import IMPORTANCE_NAMES
from aldus_cli.model.text import checked, excerpt
from aldus_cli.model.times import Role, TimeMention, When
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import dates

MAX_MINUTES = 600_000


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


def is_clock_time(ws: Workspace, value: str | When) -> bool:
    return isinstance(value, str) and _mention(ws, value)[0].clock is not None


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
    if number is None or not 0 < number <= MAX_MINUTES:
        raise InvalidInput(f"Cannot read “{excerpt(str(value))}” as a length of time. Try 45, 90m or 2h.")
    return number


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
    if mention is None or mention.start is None or mention.repeat:
        raise InvalidInput(f"Cannot read “{excerpt(value)}” as a time. Try friday, “fri 3pm” or 2026-03-13.")
    return mention, mention.start
