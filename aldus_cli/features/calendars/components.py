"""iCalendar text as events, tasks and zones, for calendars and for the importer alike.

icalendar fails a file whole, so it is given one component at a time, and a bad one costs only itself.
"""

# mypy: allow-untyped-calls

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from icalendar import Component, ComponentFactory, Parameters, TypesFactory, vBroken, vCategory, vDDDLists, vText
from icalendar.parser import Contentline, Contentlines
from icalendar.parser.ical import ComponentIcalParser

from aldus_cli.features.calendars import repairs
from aldus_cli.model.text import excerpt

_MAX_DEPTH = 10
_MAX_TEXT = 500
DATES = {"DTSTART": "start", "DTEND": "end", "RDATE": "added date", "EXDATE": "excluded date"}
DATES |= {"RECURRENCE-ID": "original date"}
# Of an event, only these are parsed: the others would take most of the time.
_EVENT_NAMES = """BEGIN END UID SEQUENCE SUMMARY STATUS TRANSP ATTENDEE DURATION RRULE EXRULE
X-MICROSOFT-CDO-BUSYSTATUS X-MICROSOFT-CDO-ALLDAYEVENT""".split()
_EVENT_LINE = re.compile(rf"(?i)(?:{'|'.join([*_EVENT_NAMES, *DATES])})[ \t]*[;:]")
# These are parsed apart, and only for an event that falls on the days asked for.
_DETAIL_NAMES = """BEGIN END LOCATION DESCRIPTION ORGANIZER URL CONFERENCE X-GOOGLE-CONFERENCE
X-MICROSOFT-SKYPETEAMSMEETINGURL""".split()
_DETAIL_LINE = re.compile(rf"(?i)(?:{'|'.join(_DETAIL_NAMES)})[ \t]*[;:]")
_BOUNDARY = re.compile(r"(?im)^(BEGIN|END)[ \t]*:[ \t]*(V(?:CALENDAR|EVENT|TODO|TIMEZONE|JOURNAL|FREEBUSY))[^\S\n]*$")
_HEADER_LINE = re.compile(r"(?im)^(?:X-WR-|METHOD).*\n(?:[ \t].*\n)*+")
CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], " ")
_UNREADABLE = "X-ALDUS-UNREADABLE"


class Unreadable(Exception):
    """Why one event or task is skipped, as a clause: "it has no start"."""


def shown(text: str, length: int = 60) -> str:
    """One line with no terminal escapes: other people write these texts."""
    return excerpt(text[: length * 4].translate(CONTROLS), length)


class Properties(Component):
    """A parsed component. Its dates have no zones yet, and all its other values are text."""

    ignore_exceptions = True

    def all(self, name: str) -> list[Any]:
        found = self.get(name, [])
        return found if isinstance(found, list) else [found]

    def value(self, name: str) -> str:
        return str(self.all(name)[0]) if name in self else ""

    def text(self, name: str) -> str:
        return shown(self.value(name), _MAX_TEXT)

    def word(self, name: str) -> str:
        return self.value(name).upper()

    def dates(self, name: str) -> list[tuple[Any, str | None]]:
        """Each day, time or period, with the name of its zone."""
        found = []
        for listed in map(readable, self.all(name)):
            values = [] if isinstance(listed, vBroken) else [one.dt for one in listed.dts]
            if not values or not all(isinstance(value, date | tuple) for value in values):
                raise Unreadable(f"its {DATES[name]} “{shown(listed.to_ical().decode())}” is not a date")
            found += [(value, listed.params.get("TZID")) for value in values]
        return found


def readable(value: Any) -> Any:
    """A property whose parameters matter, if they could be read."""
    if _UNREADABLE in value.params:
        raise Unreadable(f"the line “{shown(value.params[_UNREADABLE])}” cannot be read")
    return value


@dataclass
class Part:
    """One component of a calendar. It is parsed when its properties are first asked for."""

    kind: str
    line: int
    source: str = ""  # what lies between its BEGIN and END lines
    fault: str | None = None

    @cached_property
    def properties(self) -> Properties:
        """Even of a part with a fault, so that it can be named."""
        return _Parser(self, _EVENT_LINE).properties()

    @cached_property
    def texts(self) -> Properties:
        return _Parser(self, _DETAIL_LINE).properties()

    def whole(self) -> Properties:
        properties = self.properties
        if self.fault:
            raise Unreadable(self.fault)
        return properties


@dataclass
class Outline:
    """One VCALENDAR."""

    header: Part = field(default_factory=lambda: Part("VCALENDAR", 1))
    parts: list[Part] = field(default_factory=list)
    has_begin: bool = False
    has_end: bool = False

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]


def outlines(text: str) -> list[Outline]:
    """Each calendar in the text. Parts that stand outside any are given one with no beginning."""
    text = repairs.of_text(text)
    found: list[Outline] = []
    part, position, line = None, 0, 1
    for boundary in _BOUNDARY.finditer(text):
        edge, kind, between = boundary[1].upper(), boundary[2].upper(), text[position : boundary.start()]
        position, line = boundary.end(), line + between.count("\n")
        is_within = bool(found) and not found[-1].has_end
        if part:
            part.source = between
            part.fault = None if (edge, kind) == ("END", part.kind) else f"it has no END:{part.kind} line"
        elif is_within:
            found[-1].header.source += "".join(_HEADER_LINE.findall(between))
            if edge == "END" and kind != "VCALENDAR" and between.strip():
                found[-1].parts.append(Part(kind, line, between, f"it has no BEGIN:{kind} line"))
        part = None
        if edge == "BEGIN":
            if kind == "VCALENDAR" or not is_within:
                found.append(Outline(has_begin=kind == "VCALENDAR"))
            if kind != "VCALENDAR":
                found[-1].parts.append(part := Part(kind, line))
        elif kind == "VCALENDAR" and is_within:
            found[-1].has_end = True
    if part:
        part.source, part.fault = text[position:], "the file ends in the middle of it"
    elif found and re.search("(?im)^BEGIN:", text[position:]):
        found.append(Outline())
    return found


class _Line(Contentline):
    def raw_parts(self) -> tuple[str, Parameters, str]:
        """Bad parameters, such as a guest's name with one quote, do not cost the value."""
        try:
            return super().raw_parts()
        except ValueError:
            head, _, value = self.partition(":")
            return head.partition(";")[0], Parameters({_UNREADABLE: str(self)}), value


class _Components(ComponentFactory):
    def get_component_class(self, name: str) -> type[Component]:
        return Properties


_FACTORIES = _Components(), TypesFactory()


class _Parser(ComponentIcalParser):
    """Keeps clear of icalendar's table of zones, through which one file's would leak into the next."""

    datetime_names = ()  # whose TZID it would look up there

    def __init__(self, part: Part, event_line: re.Pattern[str]) -> None:
        lines = [line for line in Contentlines.from_ical(part.source) if line.strip()]
        wanted = filter(event_line.match, lines) if part.kind == "VEVENT" else lines
        super().__init__([_Line(line) for line in (f"BEGIN:{part.kind}", *wanted)], *_FACTORIES)
        self._part, self._depth = part, 0

    def properties(self) -> Properties:
        closed: Any = self.parse()
        while self.component is not None:  # the part itself, and any alarm that has no END
            super().handle_end_component("")
        return closed[0]  # type: ignore[no-any-return]

    def handle_begin_component(self, vals: str) -> None:
        if self._depth == _MAX_DEPTH:
            self._part.fault = "its parts are nested too deeply"
        else:
            self._depth += 1
            super().handle_begin_component(vals.strip())

    def handle_end_component(self, vals: str) -> None:
        if self._depth > 1 and self.component is not None and self.component.name == vals.strip().upper():
            self._depth -= 1
            super().handle_end_component("")  # told that a VTIMEZONE has ended, it would put it in the table

    def get_factory_for_property(self, name: str, params: Parameters) -> Any:
        # The importer reads a task's dates as it does in every format, and keeps one that it cannot as a note.
        if name in DATES and self._part.kind != "VTODO":
            return vDDDLists
        return vCategory if name == "CATEGORIES" else vText

    def handle_property(self, name: str, params: Parameters, vals: str, line: Contentline) -> None:
        value = vals.strip()
        if name in DATES and self._part.kind != "VTODO":
            value = repairs.of_dates(value, params)
        elif "TZID" in params:
            value = repairs.rejoin_zone_name(value, params)
        try:
            if value or _UNREADABLE in params:
                super().handle_property(name, params, value, line)
        except (ValueError, TypeError, OverflowError) as error:
            self.handle_property_parse_error(error, name, params, value, line)
