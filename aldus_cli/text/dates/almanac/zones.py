"""Time zones, by IANA name or by offset."""

from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError


def zone_named(name: str) -> tzinfo | None:
    """`name` is from a grammar's own table, or a signed number of minutes east of UTC."""
    if name[0] in "+-":
        return timezone(timedelta(minutes=int(name)))
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError:
        return None
