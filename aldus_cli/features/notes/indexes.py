"""Indexes: a list that Aldus keeps, between whatever the user writes around it. And the table views."""

import re
from collections.abc import Sequence
from dataclasses import replace

from aldus_cli.features.notes.note import Page
from aldus_cli.store.note_files import BEGIN, END, place

KEYS = ("aldus_index", "takes_notes")
BASE_NAME = "Aldus.base"
_ENTRY = re.compile(r"- \[\[[^\n]*\]\]\s*")
_OWN_START = re.compile(rb"-{1,3}\n?|---\n(?=a)(?:aldus_index: .*\n)?(?:takes_notes: .*\n)?[^\n]*")
_VIEWS = {
    "Memories": ("""'type == "memory"'""", """'state == "active"'"""),
    "Pinned": ("'pinned == true'", """'state == "active"'"""),
    "Waiting": ("""'state == "candidate"'""",),
    "Decisions": ("""'type == "decision"'""", """'state == "active"'"""),
    "Thoughts": ("""'type == "thought"'""", """'state == "open" || state == "explored"'"""),
    "Everything": ("'id > 0'",),
}
_COLUMNS = "".join(f"      - {name}\n" for name in ("file.name", "kind", "state", "project", "pinned", "created"))
BASE = """filters:\n  and:\n    - 'file.hasProperty("aldus_id")'\nviews:\n""" + "".join(
    f"  - type: table\n    name: {name}\n    filters:\n      and:\n"
    + "".join(f"        - {test}\n" for test in tests)
    + f"    order:\n{_COLUMNS}"
    for name, tests in _VIEWS.items()
)


def of_folder(folder: str) -> str:
    return place(f"folder {folder}")


def of_concept(name: str) -> str:
    return place(f"concept {name}")


def body(links: Sequence[str], page: Page) -> str:
    above, below = _users_text(page)
    listed = "".join(f"- {link}\n" for link in links)
    return f"{above}\n\n{BEGIN}\n\n{listed}\n{END}\n\n{below}".strip()


def extra(page: Page) -> str:
    return "".join(source for key, source in page.sources.items() if key not in KEYS)


def is_bare(page: Page) -> bool:
    return not any(_users_text(page)) and not extra(page).strip()


def is_stub(content: bytes) -> bool:
    """Whether it is the start of an index's front matter, with no line of the user's."""
    return bool(_OWN_START.fullmatch(content)) and b"---\naldus_index".startswith(content[:15])


def without_stump(page: Page) -> Page:
    """Of an index whose list has no end: without a last line that Aldus began."""
    rest, _, last = page.body.rpartition("\n")
    is_stump = BEGIN.startswith(last) or END.startswith(last) or (BEGIN in rest and "- [[".startswith(last[:4]))
    return replace(page, body=rest) if is_stump else page


def _users_text(page: Page) -> tuple[str, str]:
    """What stands above the list and below it. Words that were put inside it go below."""
    above, _, rest = page.body.rpartition(BEGIN)
    inside, _, below = rest.partition(END)
    strays = "\n".join(line for line in inside.split("\n") if line.strip() and not _ENTRY.fullmatch(line))
    return above.strip(), f"{strays}\n\n{below.strip()}".strip()
