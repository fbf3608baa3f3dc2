"""A record as text for an editor, and the edit that the changed text stands for."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from aldus_cli.features.records import values
from aldus_cli.features.records.editing import OWN_FIELDS, Edit
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When
from aldus_cli.text import repeats

_INDENT = "    "
_ANSWERS = dict.fromkeys(("yes", "y", "true", "是"), True) | dict.fromkeys(("no", "n", "false", "否"), False)


def draft_of(record: Record) -> str:
    lines = [
        f"# Editing {record.type} {record.id}. Only the fields that you change are written.",
        "# An empty value clears a field. Indent a line to continue the one above.",
    ]
    lines += [f"{name}: {value}".replace("\n", "\n" + _INDENT) for name, value in fields_of(record).items()]
    return "\n".join(lines) + "\n"


def edit_from(record: Record, draft: str) -> Edit:
    """What differs between the record, as it was when the draft was made, and the draft."""
    before = _parsed(draft_of(record), record)
    return edit_of(record, {name: text for name, text in _parsed(draft, record).items() if text != before[name]})


def edit_of(record: Record, texts: Mapping[str, str]) -> Edit:
    changed: dict[str, Any] = dict(texts)
    if "tags" in changed:
        wanted = values.tags(changed["tags"].split())
        changed["tags"] = [tag for tag in wanted if tag not in record.tags]
        changed["drop_tags"] = [tag for tag in record.tags if tag not in wanted]
    if "private" in changed:
        changed["private"] = _ANSWERS.get(changed["private"].strip().lower())
        if changed["private"] is None:
            raise InvalidInput("The field private takes yes or no.")
    return Edit(**changed)


def fields_of(record: Record) -> dict[str, str]:
    own = {name: getattr(record, name, None) for name in OWN_FIELDS[record.type]}
    if isinstance(record, Commitment):
        own["deadline"], own["window"] = _written(record.deadline), _window(record)
        own["repeat"] = record.rule and repeats.describe(record.rule, "en")
    shown = {"title": record.text, **own, "project": record.project, "tags": " ".join(record.tags)}
    shown["private"] = "yes" if record.private else "no"
    return {name: "" if value is None else str(value) for name, value in shown.items()}


def _written(when: When | None) -> str:
    return f"{when:%Y-%m-%d %H:%M}" if isinstance(when, datetime) else str(when or "")


def _window(record: Commitment) -> str:
    start, end = record.window_start, record.window_end
    if end is None and start and not isinstance(start, datetime):
        return f"from {start}"
    return _written(start) if end in (None, start) else f"{_written(start)}..{_written(end)}"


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
