"""File names that Windows, macOS and Obsidian's links all accept."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from aldus_cli.store.note_files import folded

LONGEST, LONGEST_IN_BYTES = 100, 255
_UNSAFE = re.compile(r"[<>:/\\|?*#^\[\]`]|%%+|[\x00-\x1f\x7f-\x9f]")
_UNSEEN = re.compile('["\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff\ud800-\udfff]')
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))")


def safe(text: str, suffix: str = "") -> str:
    """With its suffix and `.md` it fits both limits, even on a disk that stores names decomposed."""
    words = _UNSEEN.sub("", _UNSAFE.sub(" ", unicodedata.normalize("NFC", text[:1000]))).split()
    whole = _RESERVED.sub(r"\1_", name, count=1) if _RESERVED.match(name := " ".join(words).strip(". ")) else name
    name, ending = whole[:LONGEST], f"{suffix}.md"
    while not _fits(name + ending):
        name = name[:-1]
    if name != whole and whole[len(name)] != " " and name.rfind(" ") > len(name) * 0.7:
        name = name.rpartition(" ")[0]
    name = name.rstrip(". ")
    return (f"{name}_" if _RESERVED.fullmatch(name) else name or "Note") + suffix


def _fits(name: str) -> bool:
    longest_form = max(len(name.encode()), len(unicodedata.normalize("NFD", name).encode()))
    return len(name.encode("utf-16-le")) <= 2 * LONGEST and longest_form <= LONGEST_IN_BYTES


def stem(path: str) -> str:
    return path.rpartition("/")[2][:-3]


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def ancestors(folder: str) -> list[str]:
    """The folder itself, and so on up to the top, which is ""."""
    return [folder, *ancestors(parent(folder))] if folder else [""]


class Names:
    """Hands out paths. A note's name is unique in the whole folder, since that is how Obsidian resolves a link."""

    def __init__(self, files: Iterable[str], folders: Iterable[str]) -> None:
        self._paths = {folded(path) for path in files}
        self._stems = {stem(path) for path in self._paths if path.endswith(".md")} | {"index"}
        self._spelling = {folded(folder): folder for folder in sorted(folders)}
        self._paths |= set(self._spelling)

    def folder(self, wanted: str) -> str:
        """As it is spelled already, if it differs only in case or form."""
        if wanted and folded(wanted) not in self._spelling:
            self._spelling[folded(wanted)] = joined(self.folder(parent(wanted)), wanted.rpartition("/")[2])
        return wanted and self._spelling[folded(wanted)]

    def for_note(self, folder: str, text: str, number: int | None, present: str | None) -> str:
        """`present` is where it is now. A name that still suits it is kept, so that links to it hold."""
        suffixes = chain(["", f" ({number})"], (f" ({number}-{n})" for n in count(2)))
        if present and (ending := re.search(rf"(?: \({number}(?:-[0-9]+)?\))?$", stem(present))):
            path = joined(folder, f"{stem(present)}.md")
            if folded(stem(present)) == folded(safe(text, ending[0])) and (path == present or self._is_free(path)):
                return self._take(path)
        paths = (joined(folder, f"{safe(text, suffix)}.md") for suffix in suffixes)
        return self._take(next(path for path in paths if folded(stem(path)) not in self._stems and self._is_free(path)))

    def for_index(self, folder: str, title: str) -> str:
        paths = (joined(folder, f"{safe(title, f' {n}' if n > 1 else '')}.md") for n in count(1))
        return self._take(next(filter(self._is_free, paths)))

    def _is_free(self, path: str) -> bool:
        return folded(path) not in self._paths

    def _take(self, path: str) -> str:
        self._paths.add(folded(path))
        self._stems.add(folded(stem(path)))
        return path
