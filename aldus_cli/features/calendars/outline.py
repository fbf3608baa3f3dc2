"""Bytes to blocks of unparsed lines.

icalendar reads a file whole, fails whole, and keeps the zones it meets in a table that the process shares.
So the file is split here, and the library is handed one line at a time.
"""

import codecs
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field

from icalendar.parser import Parameters, unescape_backslash

from aldus_cli.features.calendars import values
from aldus_cli.model.errors import Refused
from aldus_cli.model.text import excerpt

MAX_BLOCKS = 200_000
MAX_DEPTH = 10
MAX_TEXT = 500
MAX_PARAMETERS = 4000

_NAMES = """BEGIN END METHOD X-WR-CALNAME X-WR-TIMEZONE TZID TZOFFSETFROM TZOFFSETTO UID SEQUENCE SUMMARY STATUS TRANSP
ATTENDEE DTSTART DTEND DURATION RRULE EXRULE RDATE EXDATE RECURRENCE-ID X-MICROSOFT-CDO-BUSYSTATUS
X-MICROSOFT-CDO-ALLDAYEVENT""".split()
_LINE = re.compile(rf"^({'|'.join(_NAMES)})[ \t]*[;:].*".encode(), re.IGNORECASE | re.MULTILINE)
_HEAD = re.compile(r'(?:[^":]|"[^"]*+")*+:')
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], " ")
_TOP_LEVEL = {"VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY"}
_CUT_OFF = "The calendar is cut off before its end. Download or export it again."


class Unreadable(Exception):
    """Why one event is skipped, as a clause: "it has no start"."""


@dataclass
class Block:
    kind: str
    lines: dict[str, list[str]] = field(default_factory=dict)
    children: list["Block"] = field(default_factory=list)
    fault: str | None = None

    def all(self, name: str) -> list[str]:
        return self.lines.get(name, [])

    def value(self, name: str) -> str:
        return _split(self.lines[name][0])[1] if name in self.lines else ""

    def text(self, name: str) -> str:
        return shown(unescape_backslash(self.value(name)[: MAX_TEXT * 4]), MAX_TEXT)

    def word(self, name: str) -> str:
        return self.value(name).upper()


def shown(text: str, length: int = 60) -> str:
    """One line with no terminal escapes: other people write these texts."""
    return excerpt(text[: length * 4].translate(_CONTROLS), length)


def parts(line: str) -> tuple[Parameters, str]:
    head, value = _split(line)
    if ";" not in head and head:
        return Parameters(), value
    if len(head) <= MAX_PARAMETERS:
        with suppress(ValueError):
            return values.parameters(head), value
    raise Unreadable(f"the line “{shown(line)}” cannot be read")


def _split(line: str) -> tuple[str, str]:
    head = _HEAD.match(line)
    return (head[0], line[head.end() :].strip()) if head else ("", "")


def calendars(content: bytes) -> list[Block]:
    """Each VCALENDAR, with its events and zones as children."""
    data = _unfolded(_without_wide_characters(content))
    if data.lstrip().startswith(b"<"):
        raise Refused("This is a web page, not a calendar. It may be a sign-in page: use the address of the .ics feed.")
    outline = _Outline()
    for line in _LINE.finditer(data):
        outline.read(line[1].decode().upper(), _decoded(line[0]))
    if not outline.calendars:
        raise Refused(f"This is not a calendar: {_what_else(data)}.")
    if outline.calendar or outline.stray:
        raise Refused(_CUT_OFF)
    return outline.calendars


def _what_else(data: bytes) -> str:
    if data.startswith(b"PK\x03\x04"):
        return "it is a zip archive. Unpack it and add the .ics files inside"
    return "it has no BEGIN:VCALENDAR line" if data.strip() else "it is empty"


def _without_wide_characters(content: bytes) -> bytes:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif content[:4].count(0) == 2:
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    else:
        return content
    return content.decode(encoding, "replace").encode()


def _unfolded(data: bytes) -> bytes:
    """Before decoding, because some writers fold in the middle of a character."""
    data = re.sub(rb"[\r\n]+", b"\n", data.replace(codecs.BOM_UTF8, b"").rstrip(b"\0\x1a")).lstrip()
    if re.search(rb"(?i)\n[ \t]++END:VCALENDAR", data):
        first, _, rest = data.partition(b"\n")
        data = first + b"\n" + textwrap.dedent(rest.decode("latin-1")).encode("latin-1")
    # `cat` joins files that lack a final newline.
    return re.sub(rb"\n[ \t]", b"", data).replace(b"END:VCALENDARBEGIN:", b"END:VCALENDAR\nBEGIN:")


def _decoded(line: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return line.decode()
    # Western text has accents here and there; a run of high bytes is more likely Chinese Windows.
    if re.search(rb"[\x81-\xfe]{4}", line):
        with suppress(UnicodeDecodeError):
            return line.decode("gbk")
    return line.decode("cp1252", "replace")


class _Outline:
    def __init__(self) -> None:
        self.calendars: list[Block] = []
        self.calendar: Block | None = None
        self.open: list[Block] = []
        self.loose = Block("VEVENT")
        self.stray = False
        self.blocks = 0

    def read(self, name: str, line: str) -> None:
        if name == "BEGIN":
            self._begin(_split(line)[1].upper())
        elif self.calendar is None:
            return
        elif name == "END":
            self._end(self.calendar, _split(line)[1].upper())
        else:
            outer = self.calendar if name.startswith(("X-WR-", "METHOD")) else self.loose
            (self.open[-1] if self.open else outer).lines.setdefault(name, []).append(line)

    def _begin(self, kind: str) -> None:
        if kind == "VCALENDAR":
            self._begin_calendar()
        elif self.calendar is None:
            self.stray = True
        elif kind in _TOP_LEVEL or not self.open:
            self._abandon()
            self.open = [self._add(self.calendar.children, Block(kind))]
        elif len(self.open) < MAX_DEPTH:
            self.open.append(self._add(self.open[-1].children, Block(kind)))
        else:
            self.open[0].fault = "its parts are nested too deeply"

    def _begin_calendar(self) -> None:
        if self.calendar:
            raise Refused(_CUT_OFF)
        self.calendar = self._add(self.calendars, Block("VCALENDAR"))

    def _end(self, calendar: Block, kind: str) -> None:
        kinds = [block.kind for block in self.open]
        if kind == "VCALENDAR":
            self._abandon()
            self.calendar = None
        elif kind in kinds:
            del self.open[len(kinds) - 1 - kinds[::-1].index(kind) :]
        elif kind == "VEVENT" and self.loose.lines:
            self._add(calendar.children, self.loose).fault = "it has no BEGIN:VEVENT line"
        self.loose = Block("VEVENT")

    def _abandon(self) -> None:
        if self.open:
            self.open[0].fault = self.open[0].fault or f"it has no END:{shown(self.open[0].kind)} line"
        self.open = []

    def _add(self, siblings: list[Block], block: Block) -> Block:
        self.blocks += 1
        if self.blocks > MAX_BLOCKS:
            raise Refused(f"The calendar has more than {MAX_BLOCKS:,} parts. Export a shorter period.")
        siblings.append(block)
        return block
