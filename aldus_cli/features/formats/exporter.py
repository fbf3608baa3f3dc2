"""Records in each format that is exported."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from aldus_cli.features.formats import csv, ical, markdown, task
from aldus_cli.features.formats.alarms import triggers
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.features.planner.results import Entry
from aldus_cli.model import records as r
from aldus_cli.model.steps import as_tree
from aldus_cli.store.exports import export
from aldus_cli.store.records import find
from aldus_cli.store.workspace import Workspace

Write = Callable[[bytes], object]

_SHARED = (
    "kind",
    "deadline",
    "window_start",
    "window_end",
    "snoozed_until",
    "minutes",
    "progress",
    "importance",
    "project",
    "private",
)
_COLUMNS = ("id", "type", "text", "kind", "state", "reason", "evidence", "project", "tags", "created_at", "private")
_HEADINGS = {r.Decision: "Decisions", r.Thought: "Thoughts", r.Memory: "Memories"}


def send(ws: Workspace, format: str, chosen: Sequence[r.Record] | None, slots: Sequence[Entry], write: Write) -> None:
    """`chosen` is None for everything."""
    if format == "json":
        for piece in export.pieces(ws, chosen):
            write(piece.encode())
    elif format == "zip":
        _zip(ws, chosen, write)
    else:
        write(_content(ws, format, chosen, slots))


def _content(ws: Workspace, format: str, chosen: Sequence[r.Record] | None, slots: Sequence[Entry]) -> bytes:
    kinds: list[type[r.Record]] = [r.Commitment, *_HEADINGS]
    records = chosen if chosen is not None else [one for kind in kinds for one in find(ws, kind)]
    others = [record for record in records if not isinstance(record, r.Commitment)]
    tasks, now = _tasks(ws, [record for record in records if isinstance(record, r.Commitment)]), ws.now()
    if format != "csv":
        _tell_of_repeats(ws, format, tasks)
    if format == "ical":
        text = ical.write(tasks, now, slots)
    elif format == "markdown":
        text = (markdown.write(tasks, now) if tasks or not others else "") + _as_lists(others)
    elif format == "csv" and chosen and not tasks:
        rows = (record.to_dict() | {"tags": " ".join(record.tags)} for record in others)
        text = csv.written([_COLUMNS, *([row.get(name) for name in _COLUMNS] for row in rows)])
    else:
        text = import_module(f"aldus_cli.features.formats.{format}").write(tasks, now)
    # Without the mark, Excel reads UTF-8 as the system's old code page.
    return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")


def _tell_of_repeats(ws: Workspace, format: str, tasks: Sequence[Task]) -> None:
    holds = import_module(f"aldus_cli.features.formats.{format}").holds_repeat
    if ids := [one.ref or "" for one in tasks if one.repeat and one.is_open and not holds(one)]:
        say = ws.voice()
        words = say(
            "This format has no rule for the repeat of {ids}. It is written in words, which only Aldus reads.",
            ids=say(", ").join(ids[:10]) + "…" * (len(ids) > 10),
        )
        ws.prompts.notice(words)


def _zip(ws: Workspace, chosen: Sequence[r.Record] | None, write: Write) -> None:
    from aldus_cli.features.notes.layout import exported_notes

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name, max(ws.now().timetuple()[:6], (1980, 1, 1, 0, 0, 0)))
        info.external_attr, info.compress_type = 0o100600 << 16, zipfile.ZIP_DEFLATED
        return info

    records = chosen if chosen is not None else export.all_of(ws, _HEADINGS)
    with io.BufferedWriter(_Outlet(write)) as out, zipfile.ZipFile(out, "w") as archive:
        with archive.open(entry("aldus.json"), "w", force_zip64=True) as member:
            send(ws, "json", chosen, (), member.write)
        for path, text in exported_notes(ws, [one for one in records if not isinstance(one, r.Commitment)]):
            archive.writestr(entry(f"notes/{path}"), text)


class _Outlet(io.RawIOBase):
    def __init__(self, write: Write) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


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
    for record, text, at in export.notes(ws):
        notes[record].append(Note(text, at))
    for record, target in export.blockers(ws.vault):
        waits[record].append(target)
    known, uuids = task.load(ws.vault), {one.id: one.uuid for one in commitments}
    return [
        Task(
            one.title,
            uid=one.uuid,
            ref=str(one.id),
            origin=known.get(one.uuid) or _inherited(known, one),
            created=one.created_at,
            # No list of things to do knows "past", and as open it would nag for ever.
            status=r.Status.COMPLETED if one.status == r.Status.PAST else one.status,
            closed=one.window_end if one.status == r.Status.PAST else one.closed_at,
            repeat=one.rule,
            tags=list(one.tags),
            notes=[
                *notes[one.uuid],
                *([Note(f"waits on {one.waiting_on} until {one.follow_up}")] if one.waiting_on else []),
            ],
            waits_on=waits[one.uuid],
            step_of=uuids.get(one.parent),
            alarms=triggers(one, ws.settings),
            **{name: getattr(one, name) for name in _SHARED},
        )
        for _, one in as_tree(commitments)
    ]


def _inherited(known: dict[str, task.Origin], occurrence: r.Commitment) -> task.Origin | None:
    first = known.get((occurrence.series and occurrence.series.first) or "")
    return first._replace(uuid=None) if first else None
