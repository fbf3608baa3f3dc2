"""One VEVENT as values: a single event, a series, or a change to one instance of a series."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

from aldus_cli.features.calendars import rules, values
from aldus_cli.features.calendars.outline import Block, Unreadable, parts, shown
from aldus_cli.features.calendars.zones import Zones
from aldus_cli.model.times import When, day_of

DAY = timedelta(days=1)
REPEATING = ("RRULE", "RDATE")
_STAMP = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:Z|[T ](\d\d):?(\d\d):?(\d\d)?(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?)?")
_AWAY = re.compile(
    r"(?i)\W*(?:i(?:'|’| a)m )?(?:on )?(?:out[- ]of[- ](?:the[- ])?office|ooo|oof|pto|vacation|day off|off sick"
    r"|(?:annual|sick|parental) leave|[休请年病]假|休年假|调休|不在办公室)\b(.*)"
)
_LABELS = {
    "DTSTART": "start",
    "DTEND": "end",
    "RDATE": "added date",
    "EXDATE": "excluded date",
    "RECURRENCE-ID": "original date",
}


@dataclass(frozen=True)
class Origin:
    """What an event takes from the calendar that holds it."""

    zones: Zones
    owners: Collection[str]
    cancelled: bool


@dataclass(frozen=True)
class Entry:
    """`start` and `end` are both days or both aware, and `end` is not included."""

    block: Block
    zones: Zones
    title: str
    start: When
    end: When
    replaces: When | None
    onward: bool  # the change also holds for every later instance
    sequence: int
    cancelled: bool
    free: bool

    @property
    def repeats(self) -> bool:
        return any(map(self.block.all, REPEATING))

    @property
    def is_away(self) -> bool:
        """Out of office. "OOO: Dana" may be a colleague, so a longer title counts only if it is marked busy."""
        if self.block.word("X-MICROSOFT-CDO-BUSYSTATUS") == "OOF":
            return True
        found = _AWAY.match(self.title)
        return found is not None and (not re.search(r"\w", found[1]) or self.block.word("TRANSP") == "OPAQUE")

    def rules(self, name: str) -> Iterator[rules.Rule]:
        return map(rules.parse, filter(None, dict.fromkeys(parts(line)[1] for line in self.block.all(name))))

    def dates(self, name: str) -> Iterator[tuple[When, When | None]]:
        """Each listed date, with its end if it is a period. A time with no zone stays naive."""
        for line in self.block.all(name):
            parameters, listed = parts(line)
            for value in filter(str.strip, listed.split(",")):
                yield _period(value, name, parameters.get("TZID"), self.zones)


def read(block: Block, origin: Origin) -> Entry:
    if block.fault:
        raise Unreadable(block.fault)
    cancelled = origin.cancelled or block.word("STATUS") in ("CANCELLED", "CANCELED")
    replaces = _stated(block, "RECURRENCE-ID", origin.zones)
    start, end = _span(block, origin.zones, replaces)
    onward = bool(replaces) and "THISANDFUTURE" in block.all("RECURRENCE-ID")[0].upper()
    sequence = int(number) if re.fullmatch(r"[0-9]{1,18}", number := block.value("SEQUENCE")) else 0
    free = _marked_free(block) or _declined(block, origin.owners)
    return Entry(block, origin.zones, block.text("SUMMARY"), start, end, replaces, onward, sequence, cancelled, free)


def after(start: When, length: timedelta) -> When:
    """Days keep the clock time across a clock change, and hours are real hours."""
    if not isinstance(start, datetime) or not start.tzinfo:
        return start + length
    whole_days = start + timedelta(days=length.days) if length.days else start
    return (whole_days.astimezone(UTC) + timedelta(seconds=length.seconds)).astimezone(start.tzinfo)


def address(text: str) -> str:
    return text.strip().lower().removeprefix("mailto:")


def _span(block: Block, zones: Zones, replaces: When | None) -> tuple[When, When]:
    start, end = _stated(block, "DTSTART", zones) or replaces, _stated(block, "DTEND", zones)
    if start is None:
        raise Unreadable("it has no start")
    length = _duration(block.value("DURATION")) if not end and block.value("DURATION") else timedelta()
    if _is_all_day(block, start, end, length):
        first, last = zones.day_meant(start), zones.day_meant(end) if end else zones.day_meant(start) + length
        _check_order(first <= last)
        return first, max(last, first + DAY)
    begins = _instant(start, zones.floating, zones)
    ends = _instant(end or after(begins, length), begins.tzinfo, zones)
    if ends.tzinfo is begins.tzinfo and ends > begins and ends.timestamp() <= begins.timestamp():
        ends = _instant(after(begins, ends - begins), begins.tzinfo, zones)  # it starts in the hour that clocks skip
    _check_order(begins.timestamp() <= ends.timestamp())
    return begins, ends


def _check_order(in_order: bool) -> None:
    if not in_order:
        raise Unreadable("it ends before it starts")


def _is_all_day(block: Block, start: When, end: When | None, length: timedelta) -> bool:
    if isinstance(start, datetime):
        return block.word("X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"
    return not length.seconds and not (isinstance(end, datetime) and end.time() != time.min)


def _instant(when: When, floating: tzinfo | None, zones: Zones) -> datetime:
    moment = when if isinstance(when, datetime) else datetime.combine(day_of(when), time.min)
    if moment.tzinfo is UTC:
        return moment.astimezone(zones.utc)
    return moment if moment.tzinfo else moment.replace(tzinfo=floating)


def _stated(block: Block, name: str, zones: Zones) -> When | None:
    if not block.all(name):
        return None
    parameters, value = parts(block.all(name)[0])
    tzid = parameters.get("TZID")
    if tzid and ":" in value and not _STAMP.fullmatch(value):  # a zone name with a colon and no quotes
        rest, _, value = value.rpartition(":")
        tzid = f"{_joined(tzid)}:{rest}"
    return _when(value, name, tzid, zones) if value else None


def _period(value: str, name: str, tzid: str | list[str] | None, zones: Zones) -> tuple[When, When | None]:
    first, _, second = value.strip().partition("/")
    start = _when(first, name, tzid, zones)
    if "P" in second.upper():
        return start, after(start, _duration(second))
    return start, _when(second, name, tzid, zones) if second else None


def _when(value: str, name: str, tzid: str | list[str] | None, zones: Zones) -> When:
    when = _parsed(value.upper())
    if when is None:
        raise Unreadable(f"its {_LABELS[name]} “{shown(value)}” is not a date")
    if tzid and isinstance(when, datetime) and not when.tzinfo:
        return when.replace(tzinfo=zones.named(_joined(tzid)))
    return when


def _joined(tzid: str | list[str]) -> str:
    return tzid if isinstance(tzid, str) else ", ".join(tzid)


def _parsed(value: str) -> When | None:
    """Hand-written files have ISO dates, or leave the seconds out."""
    if stamp := _STAMP.fullmatch(value):
        year, month, day, hour, minute, second, offset = stamp.groups("")
        with suppress(ValueError):
            when = values.when(year + month + day + (f"T{hour}{minute}{second or '00'}" if hour else ""))
            return datetime.fromisoformat(when.isoformat() + offset) if offset else when
    return None


def _duration(value: str) -> timedelta:
    try:
        return values.duration(value.upper())
    except ValueError:
        raise Unreadable(f"its duration “{shown(value)}” cannot be read") from None


def _marked_free(block: Block) -> bool:
    outlook = block.word("X-MICROSOFT-CDO-BUSYSTATUS")
    return block.word("TRANSP") == "TRANSPARENT" or outlook in ("FREE", "WORKINGELSEWHERE")


def _declined(block: Block, owners: Collection[str]) -> bool:
    return bool(owners) and any(_is_refusal(line, owners) for line in block.all("ATTENDEE"))


def _is_refusal(line: str, owners: Collection[str]) -> bool:
    if "DECLINED" in line.upper():
        with suppress(Unreadable):  # a guest's odd name is no reason to lose the meeting
            parameters, value = parts(line)
            mine = address(value) in owners or address(str(parameters.get("EMAIL", ""))) in owners
            return mine and str(parameters.get("PARTSTAT")).upper() == "DECLINED"
    return False
