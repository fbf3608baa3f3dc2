"""A record's note, and the stamp by which an edit is told from what Aldus wrote."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from aldus_cli.features.erasure.note_files import digest
from aldus_cli.features.notes.front import Page, plain

FIXED = ("id", "type", "kind", "state", "project", "created", "reason", "evidence")
OWN = (*FIXED, "pinned", "concepts", "supersedes", "superseded_by", "aldus_id", "aldus_sync")
USERS_PLACE = "own"


class Stamp(NamedTuple):
    """Hashes of the note as it was written. It travels in the note, so it holds after a restore or a late save."""

    text: str = ""
    pinned: str = ""
    fixed: str = ""
    place: str = USERS_PLACE

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def read(cls, text: str) -> "Stamp | None":
        return cls(*parts) if len(parts := text.split(".")) == len(cls._fields) else None


def text_digest(text: str) -> str:
    return digest(unicodedata.normalize("NFC", re.sub(r"(?m)(?<![ \t])[ \t]+$", "", plain(text))))


def fixed_digest(values: Mapping[str, object]) -> str:
    return digest("\0".join(plain(str(values.get(key, ""))) for key in FIXED))


@dataclass
class Note:
    path: str
    content: bytes
    page: Page
    stamp: Stamp
    is_adopted: bool = False  # the user wrote its front matter, so keys that Aldus also uses are still theirs
    is_void: bool = False  # nothing in it is to be taken in

    @property
    def is_edited(self) -> bool:
        return not self.is_void and text_digest(self.page.body) != self.stamp.text

    @property
    def new_pin(self) -> bool | None:
        """None unless it was changed in the note."""
        pinned = self.page.flag("pinned")
        return None if pinned is None or self.stamp.pinned in ("", str(int(pinned))) else pinned

    def extra(self, values: Mapping[str, object]) -> str:
        """The user's own lines of front matter, as they are. `values` are those that Aldus is about to write."""
        lines = []
        for key, source in self.page.sources.items():
            if key not in OWN:
                lines.append(source)
            elif self.is_adopted and self._would_lose(key, values):
                lines.append(source.replace(key, f"my_{key}", 1))
            else:
                lines += re.findall(r"(?m)^#.*\n", source)
        return "".join(lines)

    def _would_lose(self, key: str, values: Mapping[str, object]) -> bool:
        differs = self.page.text(key).lower() != str(values.get(key, "")).lower()
        return differs and not key.startswith("aldus_") and f"my_{key}" not in self.page.sources
