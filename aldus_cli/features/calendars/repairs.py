"""Faults that real iCalendar files have, each mended before icalendar sees it."""

import re
import textwrap

from icalendar import Parameters

_STAMP = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:Z|[T ](\d\d):?(\d\d):?(\d\d)?(?:\.\d+)?(?:(Z)|([+-]\d\d:?\d\d))?)?")


def of_bytes(content: bytes) -> bytes:
    """What would mislead the detection of the encoding."""
    return _replace_stray_bytes(_drop_trailing_rubbish(_rejoin_folded_characters(content)))


def of_text(text: str) -> str:
    return _mend_garbled_last_line(_part_joined_files(_remove_indent(text)))


def of_dates(value: str, parameters: Parameters) -> str:
    """A date or a list of them. What it says of its zone goes into `parameters`."""
    listed = rejoin_zone_name(value, parameters).upper().split(",")
    dates = (date.strip() for date in listed if date.strip())
    return ",".join("/".join(_compact_iso_date(end, parameters) for end in date.split("/")) for date in dates)


def _rejoin_folded_characters(content: bytes) -> bytes:
    """Some writers fold a line in the middle of a character. The fold is moved, so that lines keep their numbers."""
    return re.sub(rb"(?<=[\x80-\xff])(\r?\n[ \t])([\x80-\xff]+)", rb"\2\1", content)


def _replace_stray_bytes(content: bytes) -> bytes:
    """A calendar should be UTF-8. One byte pasted in from Windows must not make the rest pass for a code page."""
    text = content.decode(errors="replace")
    stray = text.count("\ufffd")
    whole = len(text) - len(text.encode("ascii", errors="ignore")) - stray
    return text.encode() if 0 < 2 * stray < whole else content


def _drop_trailing_rubbish(content: bytes) -> bytes:
    """Padding, an end-of-file mark or a server's footer."""
    body, end, rest = content.rpartition(b"\nEND:VCALENDAR")
    return body + end if end and b"BEGIN:" not in rest.upper() else content


def _remove_indent(text: str) -> str:
    """Pasted from a page, every line is indented, and would be read as the rest of the one before."""
    if not re.search(r"(?i)\n[ \t]++END:VCALENDAR", text):
        return text
    first = re.match(r"\s*.*\n", text)
    return re.sub(r"[ \t]", "", first[0]) + textwrap.dedent(text[first.end() :]) if first else text


def _part_joined_files(text: str) -> str:
    """`cat` leaves byte order marks in the middle, and joins the lines of files that lack a final newline."""
    return text.replace("\ufeff", "").replace("END:VCALENDARBEGIN:", "END:VCALENDAR\nBEGIN:")


def _mend_garbled_last_line(text: str) -> str:
    """As "END:VCALENDARD". A line that merely stops short is left, since more may be missing after it."""
    body, _, last = text.rstrip().rpartition("\n")
    before, last = body.rstrip().rpartition("\n")[2].upper(), last.upper()
    stops_short = "END:VCALENDAR".startswith(last) or "BEGIN:".startswith(last[:6])
    follows_the_events = before in ("END:VEVENT", "END:VTODO") or last.startswith("END:VCALENDAR")
    return f"{body}\nEND:VCALENDAR\n" if follows_the_events and not stops_short else text


def rejoin_zone_name(value: str, parameters: Parameters) -> str:
    """Without quotes, "(GMT-05:00) Bogota, Lima" is split at its colon and its commas."""
    if isinstance(name := parameters.get("TZID"), list):
        parameters["TZID"] = name = ", ".join(name)
    if name and ":" in value and not _STAMP.match(value.upper()):
        rest, _, value = value.rpartition(":")
        parameters["TZID"] = f"{name}:{rest}"
    return value


def _compact_iso_date(value: str, parameters: Parameters) -> str:
    """Hand-written files have ISO dates with an offset, or leave the seconds out."""
    if not (stamp := _STAMP.fullmatch(value)):
        return value
    year, month, day, hour, minute, second, utc, offset = stamp.groups("")
    if offset:
        parameters["TZID"] = offset
    return year + month + day + (f"T{hour}{minute}{second or '00'}{utc}" if hour else "")
