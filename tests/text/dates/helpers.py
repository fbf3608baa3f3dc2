"""A fixed Wednesday morning, and short ways to write what was read."""

from datetime import datetime
from zoneinfo import ZoneInfo

from aldus_cli.model.times import Conventions, TimeMention, When
from aldus_cli.text.dates import find_times

NOW = datetime(2026, 3, 11, 10, 0, tzinfo=ZoneInfo("Europe/Berlin"))
DEFAULTS = Conventions()


def only(text: str, now: datetime = NOW, conventions: Conventions = DEFAULTS) -> TimeMention:
    (mention,) = find_times(text, now, conventions)
    return mention


def short(when: When | None) -> str:
    """ "03-13 15:00", with the year only when it is not that of NOW."""
    if when is None:
        return ""
    return when.strftime("%Y-%m-%d %H:%M" if isinstance(when, datetime) else "%Y-%m-%d").removeprefix("2026-")


def period(mention: TimeMention) -> str:
    return "..".join(short(when) for when in (mention.start, mention.end) if when)


def title(text: str) -> str:
    """What is left once the span of the one mention is cut."""
    start, stop = only(text).span
    return " ".join((text[:start] + text[stop:]).split())


def table(rows: str) -> list[tuple[str, ...]]:
    return [tuple(cell.strip() for cell in row.split("|")) for row in rows.strip().splitlines()]
