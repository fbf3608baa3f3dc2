"""What an event says besides its title and times: where it is, how to join it, what it is about and who comes."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any, NamedTuple
from urllib.parse import unquote

from aldus_cli.features.calendars.components import CONTROLS, Properties, shown

_LONGEST_DESCRIPTION, _LONGEST_LINK, _MOST_ATTENDEES = 4000, 2000, 200
# On broken markup, Python's HTML parser takes time by the square of the length.
_LONGEST_READ, _LONGEST_MARKUP = 100_000, 12_000
_LINKS = ("CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "URL")
_WEB = re.compile(r"(?i)https?://[^\s<>\"]+")
_CONFERENCE = re.compile(
    r"(?i)https://(?:meet\.google\.com/[a-z]{3}-|teams\.(?:microsoft|live)\.com/(?:l/meetup-join|meet)/|meet\.jit\.si/"
    r"|(?:[\w-]{1,63}\.){0,3}(?:zoom(?:gov)?\.(?:us|com)/(?:j|w|my)/|webex\.com/(?:meet/|[\w-]+/j\.php))"
    r"|meeting\.tencent\.com/dm/|vc\.feishu\.cn/j/)[^\s<>\"，。）]*"
)
_MARKUP = re.compile(r"(?i)<(?:br\s*/?>|a\s+href=|/(?:p|div|b|i|u|span|li|html)>)")
# Google puts its dial-in text between two such lines, and Outlook between rows of underscores.
_RULE = re.compile(r"(?m)^(?:-::~[:~]+-|_{20,})$")


class Details(NamedTuple):
    place: str | None
    link: str | None
    description: str | None
    attendees: tuple[str, ...]


def read(guests: Properties, texts: Properties) -> Details:
    place, description = texts.text("LOCATION"), _plain(texts.value("DESCRIPTION")[:_LONGEST_READ])
    link = next((one for one in _links(texts, f"{place}\n{description}") if len(one) <= _LONGEST_LINK), None)
    if len(description) > _LONGEST_DESCRIPTION:
        description = description[: _LONGEST_DESCRIPTION - 1] + "…"
    return Details(place or None, link, description or None, _attendees(guests, texts))


def _links(texts: Properties, prose: str) -> Iterator[str]:
    """The likeliest first. Only a web address counts, since whoever sends an invitation chooses it."""
    for name in _LINKS:
        stated = (_WEB.fullmatch(str(value).translate(CONTROLS).strip()) for value in texts.all(name))
        yield from (found[0] for found in stated if found)
    yield from (found[0].rstrip(".,;)") for found in _CONFERENCE.finditer(prose))
    if found := _WEB.fullmatch(texts.value("LOCATION").translate(CONTROLS)):
        yield found[0]


def _attendees(guests: Properties, texts: Properties) -> tuple[str, ...]:
    """Outlook does not list the organizer among them. An event with no guests has no attendees."""
    invited = [one for one in guests.all("ATTENDEE") if _word(one, "CUTYPE") not in ("ROOM", "RESOURCE")]
    listed = {str(one).lower() for one in invited}
    hosts = [one for one in texts.all("ORGANIZER") if invited and str(one).lower() not in listed]
    names = (_name(one) for one in (*hosts, *invited) if _word(one, "PARTSTAT") != "DECLINED")
    return tuple(dict.fromkeys(filter(None, names)))[:_MOST_ATTENDEES]


def _word(person: Any, parameter: str) -> str:
    return str(person.params.get(parameter, "")).upper()


def _name(person: Any) -> str:
    given = person.params.get("CN") or person.params.get("EMAIL") or ""
    # Without quotes, "Shah, Priya" is read as a list.
    name = ", ".join(part.strip() for part in given) if isinstance(given, list) else given.strip("'\" ")
    address = re.sub("(?i)^mailto:", "", str(person))
    return shown(name or (unquote(address) if "@" in address else ""), 100)


def _plain(text: str) -> str:
    if _MARKUP.search(text):
        reader = _Text()
        # To HTML, the <https://…> of a plain text beside the markup would be a tag.
        reader.feed(re.sub(r"<(?=https?://|\?|!\[)", "&lt;", text[:_LONGEST_MARKUP]))
        reader.close()
        text = "".join(reader.pieces)
    lines = (line.translate(CONTROLS).rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", _RULE.sub("", "\n".join(lines))).strip()


class _Text(HTMLParser):
    """Google Calendar writes a description as HTML once it has been formatted."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._link, self._link_at = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.pieces.append({"br": "\n", "li": "\n- "}.get(tag, ""))
        if tag == "a":
            self._link, self._link_at = dict(attrs).get("href") or "", len(self.pieces)

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            is_lost = _WEB.fullmatch(self._link) and not _WEB.search("".join(self.pieces[self._link_at :]))
            self.pieces.append(f" <{self._link}>" if is_lost else "")
            self._link = ""
        elif tag in ("p", "div", "ul", "ol", "tr", "h1", "h2", "h3"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem is None:  # type: ignore[attr-defined, unused-ignore]
            self.pieces.append(data.replace("\xa0", " "))
