"""The manual's pages, and the fenced blocks in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^(?:<!-- not run: needs ([^\n]+) -->\n)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    page: Path
    line: int
    needs: str | None
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def blocks(page, *languages):
    text = page.read_text(encoding="utf-8")
    found = [Block(page, text.count("\n", 0, one.start()) + 1, *one.groups()) for one in _FENCED.finditer(text)]
    return [block for block in found if block.language in languages]


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))
