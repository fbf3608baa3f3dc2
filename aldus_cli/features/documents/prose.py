"""Plain text or Markdown as blocks of sentences, without its front matter, headings, code and tables. Pure."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from aldus_cli.model.records import RecordType

Span = tuple[int, int]


class Speaker(StrEnum):
    USER = "user"
    DOCUMENT = "document"
    ASSISTANT = "assistant"


class Sentence(NamedTuple):
    span: Span
    digest: str


class Block(NamedTuple):
    """A paragraph or a list item. `hint` is the type that its heading, label or checkbox gives it."""

    text: str
    speaker: Speaker
    hint: RecordType | None
    sentences: tuple[Sentence, ...]


_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w\"#-]+[^\n]*[:=]).*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_FENCE = re.compile(r"\s*(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
_RULE = re.compile(r"\s*([-=*_])(?: ?\1){2,}\s*")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)|\s*\*\*([^*]{1,40})\*\*[:：]?\s*|([^\s*+>-][^:：.。]{0,30})[:：]\s*")
_BULLET = re.compile(
    r"\s*(?:[-*+–]\s+|[•·▪◦●]\s*|\(?\d{1,3}[.)]\s+|\d{1,3}[、）]|(?=\[[ xX]\] ))(?:\[(?P<box>[ xX])\]\s*)?"
)
_LABEL = re.compile(r"[*_]{0,2}([^\W\d][\w -]{0,20}?)[*_]{0,2}[:：][*_]{0,2}\s*")
_DASHED_LABEL = re.compile(r"[*_]{0,2}([^\W\d][\w ]{0,20}?)[*_]{0,2} (?:[-–—→]|[-=]>) ")
_HINTS = {
    RecordType.DECISION: r"(?:key )?decisions?(?: made| taken| log)?|decided|agreed|resolved|resolutions?"
    r"|final (?:call|decision)|consensus|(?:what )?we (?:decided|agreed)"
    r"|(?:会议)?(?:决定|决议|决策|结论)(?:事项)?",
    RecordType.COMMITMENT: r"actions?(?: items?| points?)?|to[ -]?dos?|next steps?|follow[ -]?ups?|tasks?"
    r"|待办(?:事项)?|行动项|下一步|后续(?:工作|行动)",
    # What was only weighed, or only lists the meeting itself.
    RecordType.THOUGHT: r"agenda|attendees|present|participants|apologies|open (?:questions?|issues?)|non-goals"
    r"|(?:rejected )?(?:alternatives|options)(?: considered)?|议程|参会人员?|与会者|待定|待讨论|备选方案",
}
_END = re.compile(r"[.!?][\"'”’)*]*(?=\s)|[。！？][”’」）]*")
_ABBREVIATION = re.compile(r"(?i)(?:\b(?:mrs?|ms|dr|prof|st|vs|etc|approx|inc|ltd|no|fig)|\b[a-z])\.$")
_WRAPPED_AT = 55


def digest(text: str) -> str:
    """The same for words that were only wrapped, emphasised or capitalised differently."""
    words = re.sub(r"[\s*_`]+", "", unicodedata.normalize("NFKC", text).casefold()).rstrip(".。;,!")
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:20]


def blocks(text: str, speaker: Speaker) -> Iterator[Block]:
    for raw, section, quoted in _paragraphs(_lines(text)):
        body, hint = _unwrapped(raw, section)
        if any(character.isalpha() for character in body):
            # What the user quotes is someone else's.
            its = Speaker.DOCUMENT if quoted and speaker == Speaker.USER else speaker
            yield Block(body, its, hint, tuple(_sentences(body)))


def _lines(text: str) -> Iterator[str]:
    fence = ""
    for line in _COMMENT.sub("", _FRONT_MATTER.sub("", text)).split("\n"):
        found = _FENCE.match(line)
        if fence:
            fence = "" if found and found[1].startswith(fence) and not line[found.end() :].strip() else fence
        elif found:
            fence = found[1]
            yield ""
        else:
            yield "" if line.lstrip().startswith("|") else line.rstrip()


def _paragraphs(lines: Iterator[str]) -> Iterator[tuple[str, RecordType | None, bool]]:
    held: list[str] = []
    sections, quoted = _Sections(), False
    for whole in (*lines, ""):
        line = re.sub(r"^\s*(?:> ?)+", "", whole)
        if held and (line != whole) == quoted and _continues(held, line):
            held.append(line)
            continue
        if len(held) == 1 and re.fullmatch("={3,}|-{3,}", line) and not _BULLET.match(held[0]):
            sections.enter(1 if line[0] == "=" else 2, held[0])
        elif held:
            yield "\n".join(held), sections.hint_for(held[0]), quoted
        held, quoted = [], line != whole
        if line and not _RULE.fullmatch(line) and not sections.opens(line):
            held = [line]
        elif not line:
            sections.gap()


class _Sections:
    """The headings over a line. One with no "#" lasts only to the gap after its items."""

    _LOOSE = 7

    def __init__(self) -> None:
        self._open: dict[int, RecordType | None] = {}
        self._has_items = self._has_list = False

    @property
    def hint(self) -> RecordType | None:
        return self._open[max(self._open)] if self._open else None

    def hint_for(self, line: str) -> RecordType | None:
        """A paragraph after the list of action items is not one of them."""
        is_listed = bool(_BULLET.match(line))
        self._has_items, self._has_list = True, self._has_list or is_listed
        return self.hint if is_listed or not self._has_list or self.hint == RecordType.THOUGHT else None

    def opens(self, line: str) -> bool:
        found = None if _BULLET.match(line) else _HEADING.fullmatch(line)
        if found or (_hint(line) and not _BULLET.match(line)):
            self.enter(len(found[1]) if found and found[1] else self._LOOSE, line)
            return True
        return False

    def enter(self, level: int, title: str) -> None:
        self._open = {above: hint for above, hint in self._open.items() if above < level}
        # Under "Decisions", a subheading may open a story. Under "Alternatives", it is still an alternative.
        self._open[level] = _hint(title) or (self.hint if self.hint == RecordType.THOUGHT else None)
        self._has_items = self._has_list = False

    def gap(self) -> None:
        if self._has_items:
            self._open.pop(self._LOOSE, None)


def _hint(title: str) -> RecordType | None:
    bare = re.sub(r"^[\d.一二三四五六七八九十]+[、.) ]\s*", "", title[:80].strip("#*_:： \t"))
    return next((kind for kind, names in _HINTS.items() if re.fullmatch(f"(?i){names}", bare)), None)


def _continues(held: list[str], line: str) -> bool:
    if not line or _BULLET.match(line) or _RULE.fullmatch(line) or line.lstrip().startswith("#"):
        return False
    if _BULLET.match(held[0]) and line[0].isspace():
        return True
    return not _LABEL.match(line) and len(held[-1].encode()) >= _WRAPPED_AT and (line[0].islower() or _is_open(held))


def _is_open(held: list[str]) -> bool:
    """Notes with one remark a line end none of them, so a capital carries on only from an unfinished phrase."""
    return bool(
        re.search(r"(?:[,，、]|\b(?:an?|the|to|of|in|on|at|by|for|with|and|or|that|use|is|because))$", held[-1])
    )


def _unwrapped(raw: str, hint: RecordType | None) -> tuple[str, RecordType | None]:
    if bullet := _BULLET.match(raw):
        raw = raw[bullet.end() :]
    label = _DASHED_LABEL.match(raw.lstrip()) or _LABEL.match(raw.lstrip())
    if label and (named := _hint(label[1])):
        raw, hint = raw.lstrip()[label.end() :], named
    if bullet and bullet["box"]:
        hint = RecordType.COMMITMENT if bullet["box"] == " " else RecordType.THOUGHT
    return raw.strip(), hint


def _sentences(text: str) -> Iterator[Sentence]:
    ends = [
        end.end() for end in _END.finditer(text) if not _ABBREVIATION.search(text[max(end.end() - 9, 0) : end.end()])
    ]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if said := text[start:end].strip():
            yield Sentence((end - len(text[start:end].lstrip()), end), digest(said))
