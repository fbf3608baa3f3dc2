"""A record as text for an editor, and the edit that the changed text stands for."""

from collections.abc import Mapping
from typing import Any

from aldus_cli.features.records import values
from aldus_cli.model.edits import Edit, Scope, editable
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Record
from aldus_cli.model.text import excerpt

_INDENT = "    "


def draft_of(record: Record) -> str:
    lines = [
        f"# Editing {record.type} {record.id}. Only the fields that you change are written.",
        "# An empty value clears a field. Indent a line to continue the one above.",
    ]
    lines += [f"{name}: {value}".replace("\n", "\n" + _INDENT) for name, value in fields_of(record).items()]
    return "\n".join(lines) + "\n"


def edit_from(record: Record, draft: str, scope: Scope | None = None) -> Edit:
    """What differs between the record, as it was when the draft was made, and the draft."""
    before = _parsed(draft_of(record), record)
    return edit_of(record, {name: text for name, text in _parsed(draft, record).items() if text != before[name]}, scope)


def edit_of(record: Record, texts: Mapping[str, str], scope: Scope | None = None) -> Edit:
    changed: dict[str, Any] = dict(texts)
    if "tags" in changed:
        wanted = values.tags(changed["tags"].split())
        changed["tags"] = [tag for tag in wanted if tag not in record.tags]
        changed["drop_tags"] = [tag for tag in record.tags if tag not in wanted]
    return Edit(**changed, scope=scope)


def fields_of(record: Record) -> dict[str, str]:
    return {name: values.written(record, field) for name, field in editable(type(record)).items()}


def _parsed(draft: str, record: Record) -> dict[str, str]:
    known = fields_of(record)
    found: dict[str, list[str]] = {}
    current: list[str] = []
    for line in draft.replace("\r\n", "\n").split("\n"):
        if line.startswith("#"):
            continue
        if not line.strip() or (found and line[0] in " \t"):
            current.append(line.removeprefix(_INDENT) if line.startswith(_INDENT) else line.lstrip())
            continue
        name, colon, value = line.partition(":")
        name = name.strip().lower()
        if not colon or name not in known:
            raise InvalidInput(f"“{excerpt(line)}” does not start with a field: {', '.join(known)}.")
        if name in found:
            raise InvalidInput(f"The field {name} is there twice.")
        current = found[name] = [value]
    return {name: "\n".join(lines).strip() for name, lines in found.items()}
