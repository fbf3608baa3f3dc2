"""Records in each format that is exported."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.results import plain
from aldus_cli.core.exchange import json_export, origins
from aldus_cli.core.exchange.formats import ical_writing, markdown, tables
from aldus_cli.core.exchange.task import Note, Task
from aldus_cli.core.planning.views import Entry
from aldus_cli.core.records import store
from aldus_cli.core.vault import codec
from aldus_cli.core.workspace import Workspace

_SHARED = (
    "status",
    "deadline",
    "window_start",
    "window_end",
    "snoozed_until",
    "minutes",
    "importance",
    "project",
    "private",
)
_COLUMNS = ("id", "type", "text", "kind", "state", "reason", "evidence", "project", "tags", "created_at", "private")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_HEADINGS = {r.Decision: "Decisions", r.Thought: "Thoughts", r.Memory: "Memories"}


def content(ws: Workspace, format: str, chosen: Sequence[r.Record] | None, slots: Sequence[Entry]) -> bytes:
    """`chosen` is None for everything."""
    if format == "json":
        return _json(ws, chosen)
    kinds: list[type[r.Record]] = [r.Commitment, *_HEADINGS]
    records = chosen if chosen is not None else [one for kind in kinds for one in store.load(ws, kind)]
    others = [record for record in records if not isinstance(record, r.Commitment)]
    if format == "zip":
        return _zip(ws, _json(ws, chosen), others)
    tasks, now = _tasks(ws, [record for record in records if isinstance(record, r.Commitment)]), ws.now()
    if format == "ical":
        text = ical_writing.write(tasks, now, slots)
    elif format == "markdown":
        text = (markdown.write(tasks, now) if tasks or not others else "") + _as_lists(others)
    elif format == "csv" and chosen and not tasks:
        rows = (record.to_dict() | {"tags": " ".join(record.tags)} for record in others)
        text = tables.written([_COLUMNS, *([row.get(name) for name in _COLUMNS] for row in rows)])
    else:
        text = import_module(f"aldus_cli.core.exchange.formats.{format}").write(tasks, now)
    # Without the mark, Excel reads UTF-8 as the system's old code page.
    return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")


def _json(ws: Workspace, chosen: Sequence[r.Record] | None) -> bytes:
    return f"{_row_by_row(plain(json_export.export(ws, chosen)))}\n".encode()


def _row_by_row(value: object) -> str:
    """A row to a line suits diff and grep, and is smaller and quicker to write than a field to a line."""
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{_encode(name)}: {_row_by_row(item)}" for name, item in value.items()) + "\n}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(map(_encode, value)) + "\n]"
    return _encode(value)


def _zip(ws: Workspace, export: bytes, records: Sequence[r.Record]) -> bytes:
    from aldus_cli.core.mirror.bundle import notes

    files = {"aldus.json": export, **{f"notes/{path}": text.encode() for path, text in notes(ws, records).items()}}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name, max(ws.now().timetuple()[:6], (1980, 1, 1, 0, 0, 0)))
            entry.external_attr = 0o100600 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _as_lists(records: Sequence[r.Record]) -> str:
    sections = []
    for kind, heading in _HEADINGS.items():
        lines = [f"- {markdown.escaped(_with_its_standing(one))}\n" for one in records if isinstance(one, kind)]
        sections += [f"\n# {heading}\n\n{''.join(lines)}"] if lines else []
    return "".join(sections)


def _with_its_standing(record: r.Record) -> str:
    state, reason = getattr(record, "state", "open"), getattr(record, "reason", None)
    facts = [reason if reason and reason not in record.text else None, None if state in ("open", "active") else state]
    return " — ".join(filter(None, [record.text, *facts, record.project and f"+{record.project}"]))


def _tasks(ws: Workspace, commitments: Sequence[r.Commitment]) -> list[Task]:
    notes, waits = defaultdict(list), defaultdict(list)
    for row in ws.vault.rows("SELECT * FROM note WHERE deleted_at IS NULL ORDER BY rowid"):
        notes[row["record"]].append(Note(row["text"], codec.instant(row["created_at"], ws.zone)))
    for row in ws.vault.rows("SELECT * FROM link WHERE kind = 'blocked_by' AND deleted_at IS NULL ORDER BY rowid"):
        waits[row["record"]].append(row["target"])
    known = origins.load(ws.vault)
    return [
        Task(
            one.title,
            uid=one.uuid,
            ref=str(one.id),
            origin=known.get(one.uuid) or _inherited(known, one),
            created=one.created_at,
            closed=one.closed_at,
            repeat=one.rule,
            tags=list(one.tags),
            notes=[
                *notes[one.uuid],
                *([Note(f"waits on {one.waiting_on} until {one.follow_up}")] if one.waiting_on else []),
            ],
            waits_on=waits[one.uuid],
            **{name: getattr(one, name) for name in _SHARED},
        )
        for one in commitments
    ]


def _inherited(known: dict[str, origins.Origin], occurrence: r.Commitment) -> origins.Origin | None:
    first = known.get((occurrence.series and occurrence.series.first) or "")
    return first._replace(uuid=None) if first else None
