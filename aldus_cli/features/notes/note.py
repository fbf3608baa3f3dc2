"""A note as front matter and a body, and the stamp by which an edit is told from what Aldus wrote.

YAML is only parsed into events: no alias is expanded and no object is built.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

from aldus_cli.store.note_files import LARGEST, digest

Value = str | int | bool | list[str]

_DEEPEST = 20
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?(.*)", re.S | re.M)
_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)\Z)[a-z_]+")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_OPENING = re.compile(r"\s*(?:---[ \t]*\n|-{1,3}[ \t]*\r?\Z)")
_CONFLICT = re.compile(r"(?m)^(?:<{7}|>{7}|\|{7})(?: |$)")
_YAML_BREAK = re.compile("(?<=[\n\r\x85\u2028\u2029])")

_FIXED = ("id", "type", "kind", "state", "project", "created", "reason", "evidence")
OWN = (*_FIXED, "pinned", "concepts", "supersedes", "superseded_by", "aldus_id", "aldus_sync")
USERS_PLACE = "own"


class Broken(Exception):
    """Says what is wrong, in none of the note's words."""


class Incomplete(Broken):
    """As a sync or a merge leaves a file that it did not finish."""


@dataclass(frozen=True)
class Page:
    body: str = ""
    values: Mapping[str, str | list[str]] = field(default_factory=dict)  # every scalar as it is spelled
    sources: Mapping[str, str] = field(default_factory=dict)  # each key's own lines; comments are under "#"
    has_crlf: bool = False
    has_bom: bool = False

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        return value if isinstance(value, str) else ", ".join(value)

    def flag(self, key: str) -> bool | None:
        words = {
            "true": True,
            "yes": True,
            "on": True,
            "1": True,
            "false": False,
            "no": False,
            "off": False,
            "0": False,
        }
        return words.get(self.text(key).lower())


def plain(text: str) -> str:
    """Without what editors change by themselves."""
    return re.sub(r"(?<!\r)\r+\n", "\n", text).strip()


def spelled(value: Value) -> str | list[str]:
    return value if isinstance(value, str | list) else str(value).lower()


def parse(content: bytes) -> Page:
    if len(content) > LARGEST:
        raise Broken(f"It is larger than {LARGEST // 2**20} MB")
    try:
        raw = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        if not error.object[error.end :].strip(b"\0"):
            raise Incomplete("It ends within a character") from None
        raise Broken("It is not UTF-8") from None
    text = re.sub(r"(?<!\r)\r+\n", "\n", raw)
    style = raw.partition("\n")[0].endswith("\r"), content.startswith(b"\xef\xbb\xbf")
    if parts := _PARTS.fullmatch(text):
        check_whole(parts[1])
        return Page(parts[2].strip(), *_front_matter(parts[1]), *style)
    if _OPENING.match(text):
        raise Incomplete("Its front matter has no closing ---")
    check_whole(text)
    return Page(text.strip(), {}, {}, *style)


def check_whole(text: str, before: str = "") -> None:
    """A statement may quote conflict markers, so only those that `before` lacks count."""
    if text.count("\0") > before.count("\0"):
        raise Incomplete("It holds NUL bytes")
    if len(_CONFLICT.findall(text)) > len(_CONFLICT.findall(before)):
        raise Incomplete("It holds the markers of a merge conflict")


def render(values: Mapping[str, Value], extra: str, body: str, like: Page) -> str:
    text = f"---\n{''.join(_lines(key, value) for key, value in values.items())}{extra}---\n{body}\n"
    return "\ufeff" * like.has_bom + (re.sub(r"\r?\n", "\r\n", text) if like.has_crlf else text)


def _lines(key: str, value: Value) -> str:
    if isinstance(value, list):
        return f"{key}:\n" + "".join(f"  - {_scalar(item)}\n" for item in value)
    return f"{key}: {value if key == 'created' else _scalar(value)}\n"


def _scalar(value: str | int | bool) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _front_matter(text: str) -> tuple[dict[str, str | list[str]], dict[str, str]]:
    try:
        entries = list(_entries(text))
    except yaml.YAMLError:
        raise Broken("Its front matter is not valid YAML") from None
    values = {key: value for key, _, value in entries}
    if len(values) < len(entries):
        raise Broken("Its front matter has a key twice")
    lines, starts = _YAML_BREAK.split(text), [line for _, line, _ in entries]
    spans = zip(["#", *values], [0, *starts], [*starts, len(lines)], strict=True)
    return values, {key: "".join(lines[start:end]) for key, start, end in spans}


def _entries(text: str) -> Iterator[tuple[str, int, str | list[str]]]:
    """Each top key, its line, and its scalar or the scalars within it."""
    depth, key, line, items = 0, None, 0, list[str]()
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            if depth == 1 and key is not None:
                yield key, line, items
                key, items = None, []
        elif not isinstance(event, yaml.NodeEvent):
            continue
        elif depth == 0:
            if not isinstance(event, yaml.MappingStartEvent) or event.flow_style:
                raise Broken("Its front matter is not one key a line")
            depth = 1
        elif key is None:
            if not isinstance(event, yaml.ScalarEvent) or event.start_mark is None or event.start_mark.column:
                raise Broken("Its front matter is not one key a line")
            key, line = event.value, event.start_mark.line
        elif isinstance(event, yaml.CollectionStartEvent):
            if (depth := depth + 1) > _DEEPEST:
                raise Broken("Its front matter is nested too deeply")
        elif depth == 1:
            yield key, line, getattr(event, "value", "")
            key = None
        else:
            items.append(getattr(event, "value", ""))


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
    return digest("\0".join(plain(str(values.get(key, ""))) for key in _FIXED))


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
