"""One entry of a list: what it stands for, and how it is drawn at a width."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from rich.text import Text

from aldus_tui.drawing.text import Piece, line, wrap

MARKABLE = ("commitment", "thought", "decision", "memory")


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
