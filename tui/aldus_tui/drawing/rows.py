"""Lines of text measured in terminal cells, and the rows that panes are made of.

Whatever comes in is made visible, and none of it is read as markup.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from rich.cells import cell_len, chop_cells
from rich.text import Text

from aldus_cli.wording.text import visible

Piece = str | tuple[str, str] | Text

# No line on a screen is longer, and measuring a pasted document for every frame would show.
_LONGEST_LINE = 600
_LONGEST_WRAPPED = 20_000
# Terminals disagree on how wide these make an emoji, so a joined or toned one is drawn as its first part.
_EMOJI_PARTS = re.compile("[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d[\u2190-\u2bff\U0001f000-\U0001faff]")

MARKABLE = ("commitment", "thought", "decision", "memory")


def line(*pieces: Piece) -> Text:
    """Each piece is text, or text and its tone."""
    result = Text(end="")
    for piece in pieces:
        if isinstance(piece, Text):
            result.append_text(piece)
        else:
            text, tone = piece if isinstance(piece, tuple) else (piece, "")
            result.append(_steady(text[:_LONGEST_LINE]), tone or None)
    return result


def fit(piece: Piece, width: int) -> Text:
    """Exactly `width` cells."""
    if width <= 0:
        return Text()
    text = line(piece)
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def spread(left: Piece, right: Piece, width: int) -> Text:
    """`right` is set against the edge, and takes at most half of the line unless `left` leaves more."""
    start, end = line(left), line(right)
    room = min(end.cell_len, max(width // 2, width - start.cell_len - 2))
    return line(fit(start, width - room - 1), " ", fit(end, room)) if room else fit(start, width)


def wrap(text: str, width: int, tone: str = "", *, lead: Piece = "", most: int | None = None) -> list[Text]:
    """`lead` opens the first line, and the others hang under its end."""
    first = line(lead)
    room = max(width - first.cell_len, 4)
    kept = text[: room * (most + 1) if most else _LONGEST_WRAPPED]
    paragraphs = (kept + "…" * (kept != text)).replace("\r\n", "\n").split("\n")
    pieces = [piece for paragraph in paragraphs for piece in _folded(_steady(paragraph), room)]
    if most and len(pieces) > most:
        pieces[most - 1 :] = [fit(f"{pieces[most - 1]} {pieces[most]}".ljust(room + 1), room).plain]
    return [line(" " * first.cell_len if place else first, (piece, tone)) for place, piece in enumerate(pieces)]


def marked(text: str, spans: Iterable[tuple[int, int]], tone: str = "") -> Text:
    """With the spans picked out."""
    pieces: list[Piece] = []
    at = 0
    for start, end in spans:
        pieces += [(text[at:start], tone), (text[start:end], "match")]
        at = end
    return line(*pieces, (text[at:], tone))


def bar(planned: int, capacity: int, whole: int, width: int) -> Text:
    """`whole` minutes fill the width. Planned, spare and excess time differ in shape as well as in colour."""
    used, room = (min(-(-minutes * width // max(whole, 1)), width) for minutes in (planned, capacity))
    rest = ("╳" * max(used - room, 1), "risk") if planned > capacity else ("─" * (room - used), "muted")
    return fit(line(("━" * min(used, room, width - (planned > capacity)), "good"), rest), width)


def _steady(text: str) -> str:
    return visible(text if text.isascii() else _EMOJI_PARTS.sub("", text))


def _folded(text: str, room: int) -> list[str]:
    pieces = [""]
    for place, word in enumerate(text.split(" ")):
        joined = f"{pieces[-1]} {word}" if place else word
        if cell_len(joined) <= room:
            pieces[-1] = joined
        elif cell_len(word) <= room // 2 or (word.isascii() and len(word) <= room):
            pieces.append(word)
        else:
            pieces[-1:] = chop_cells(joined, room)
    return pieces


class Row(NamedTuple):
    draw: Callable[[int], list[Text]]
    key: Hashable = None  # by which the cursor finds it again; None for a row that the cursor passes over
    kind: str = ""  # which actions apply: a type of record, "action", "change" and so on
    subject: Any = None
    height: int | None = 1  # None when it depends on the width


def label(*pieces: Piece) -> Row:
    return Row(lambda _: [line(*pieces)])


def heading(text: str, note: str = "") -> Row:
    return label((text, "heading"), (f"  {note}", "muted"))


def paragraph(text: str, tone: str = "", lead: Piece = "") -> Row:
    return Row(lambda width: wrap(text, width, tone, lead=lead), height=None)


BLANK = label()
