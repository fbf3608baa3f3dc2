"""A Markdown brief for a person or an assistant: what is pinned, then what is most relevant, within a size.

Its line on each learned file is made from the records as they are now, so it has no words of its own to forget.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from aldus_cli.features import values
from aldus_cli.features.records.sight import outside_hidden_folders
from aldus_cli.features.search.search import Searching
from aldus_cli.model import records as r
from aldus_cli.model.memory_value import STANDING
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt, one_line
from aldus_cli.model.times import day_of
from aldus_cli.store import evidence, projects, visibility
from aldus_cli.store.records import find, open_commitments
from aldus_cli.store.workspace import Workspace

_MOST_SOURCES, _MOST_QUOTED, _MOST_IDS = 5, 2, 12

R = TypeVar("R", bound=r.Record)

MAX_CHARACTERS = 12_000
_LONGEST_ENTRY = 400
# Who the user is and their standing rules bear on any question.
_ALWAYS_FROM_LEVEL = 3
_ROOM_FOR_THE_COUNT = 50
_SOURCES_SHARE = 6
_SEARCHED, _MOST_HITS = ("memory", "decision", "commitment"), 200


def digests(ws: Workspace, shown: Iterable[r.Record], reader: r.Actor) -> Iterator[str]:
    """The latest files that any of `shown` came from. Those are all that the reader may see, and all that is used."""
    records = {record.uuid: record for record in shown}
    sources: dict[evidence.LearnedFile, dict[str, r.Record]] = {}
    for file, uuid in evidence.learned(ws):
        if uuid in records and (reader == r.Actor.USER or not file.private):
            sources.setdefault(file, {})[uuid] = records[uuid]
    for file, found in list(sources.items())[:_MOST_SOURCES]:
        head = f"{excerpt(file.name, 80)} ({file.kind}, learned {file.learned_at.date()})"
        its = list(found.values())
        said = "; ".join(f"[{one.id}] {excerpt(one.text, 80)}" for one in its[:_MOST_QUOTED])
        more = " ".join(f"[{one.id}]" for one in its[_MOST_QUOTED:_MOST_IDS])
        yield f"- {head}: {said}{more and f'; also {more}'}{' and more' * (len(its) > _MOST_IDS)}\n"


@dataclass(frozen=True)
class Brief(Result):
    text: str
    project: str | None
    pinned: tuple[int, ...]
    memories: tuple[int, ...]
    decisions: tuple[int, ...]
    commitments: tuple[int, ...]
    left_out: int


def brief(ws: Workspace, query: str | None, *, project: str | None, reader: r.Actor, limit: int) -> Brief:
    """`reader` is who it is for. Pinned memories are whole even past the limit."""
    project = _project(outside_hidden_folders(ws, reader), project, reader)
    pinned, candidates = _material(ws, query, project, reader)
    head = f"# Context{f' for {one_line(project)}' if project else ''}, {ws.now().date()}\n" + _section(
        "Pinned", pinned
    )
    room = limit - len(head) - _ROOM_FOR_THE_COUNT
    sources = _sources(ws, [*candidates["Decisions"], *pinned, *candidates["Memories"]], reader, room // _SOURCES_SHARE)
    chosen = _fitting(candidates, room - len(sources))
    left_out = sum(map(len, candidates.values())) - sum(map(len, chosen.values()))
    body = "".join(_section(title, records) for title, records in chosen.items()) + sources
    tail = f"\n{left_out} more did not fit.\n" if left_out else "" if pinned or body else "\nNothing is known yet.\n"
    with ws.vault.transaction():
        for memory in (record for record in (*pinned, *chosen["Memories"]) if isinstance(record, r.Memory)):
            evidence.log(ws, memory, "context")
    memories, decided, open_work = map(_ids, chosen.values())
    return Brief(head + body + tail, project, _ids(pinned), memories, decided, open_work, left_out)


def _sources(ws: Workspace, shown: Sequence[r.Record], reader: r.Actor, room: int) -> str:
    heading, lines = "\n## Sources\n\n", ""
    for line in digests(ws, shown, reader):
        lines += line if len(heading + lines + line) <= room else ""
    return lines and heading + lines


def _project(ws: Workspace, name: str | None, reader: r.Actor) -> str | None:
    if name is None:
        return projects.current_project(ws)
    return None if values.is_none(name) else projects.get(ws.vault, name, reader).name


def _material(
    ws: Workspace, query: str | None, project: str | None, reader: r.Actor
) -> tuple[list[r.Memory], dict[str, Sequence[r.Record]]]:
    """The pinned memories, and each section's records, the most relevant first."""
    searching = Searching(ws, reader)
    hits = (hit for kind in _SEARCHED for hit in searching.search(query, _MOST_HITS, type=kind)) if query else None
    scores = None if hits is None else {hit.id: hit.score for hit in hits}
    with ws.vault.snapshot():
        memories = _shown(ws, r.Memory, reader)
        decisions, work = _shown(ws, r.Decision, reader), _shown(ws, r.Commitment, reader)
    active = [memory for memory in memories if memory.state == r.MemoryState.ACTIVE]
    others = (memory for memory in active if not memory.pinned and not _is_a_decision(memory, decisions))
    return [memory for memory in active if memory.pinned], {
        "Memories": _ranked(sorted(others, key=lambda memory: -memory.value), scores, project),
        "Decisions": _ranked(decisions[::-1], scores, project),
        "Open work": _ranked(sorted((c for c in work if not c.snoozed_until), key=_urgency), scores, project),
    }


def _is_a_decision(memory: r.Memory, decisions: Sequence[r.Decision]) -> bool:
    """Its decision is listed, so it need not be."""
    return memory.kind == r.MemoryKind.DECISION and any(one.input_id == memory.input_id for one in decisions)


def _ids(records: Sequence[r.Record]) -> tuple[int, ...]:
    return tuple(record.id or 0 for record in records)


def _shown(ws: Workspace, kind: type[R], reader: r.Actor) -> list[R]:
    found = cast(list[R], open_commitments(ws)) if kind is r.Commitment else find(ws, kind)
    return [record for record in visibility.audience_of(ws.vault, reader).among(found) if record.is_open]


def _ranked(records: Sequence[R], scores: Mapping[int, float] | None, project: str | None) -> list[R]:
    """Matches first, then the project's own. Otherwise they keep their order."""

    def belongs(record: R) -> bool:
        is_standing = isinstance(record, r.Memory) and STANDING[record.kind].level >= _ALWAYS_FROM_LEVEL
        if scores is not None:
            return record.id in scores or (is_standing and record.project in (None, project))
        return project is None or record.project in (None, project)

    return sorted(
        filter(belongs, records),
        key=lambda one: (-(scores or {}).get(one.id or 0, 0), bool(project) and one.project != project),
    )


def _urgency(commitment: r.Commitment) -> tuple[str, int]:
    when = commitment.deadline or commitment.window_start
    return str(day_of(when)) if when else "later", -commitment.importance


def _fitting(candidates: Mapping[str, Sequence[r.Record]], room: int) -> dict[str, list[r.Record]]:
    """The sections take turns, memories two at a time, so that a long one starves none."""
    chosen: dict[str, list[r.Record]] = {title: [] for title in candidates}
    for title, record in _in_turns(candidates):
        cost = len(_entry(record)) + (0 if chosen[title] else len(_section(title, [record])) - len(_entry(record)))
        if cost <= room:
            chosen[title].append(record)
            room -= cost
        elif room < _ROOM_FOR_THE_COUNT:
            break
    return chosen


def _in_turns(candidates: Mapping[str, Sequence[r.Record]]) -> Iterator[tuple[str, r.Record]]:
    turns = (
        (place // (2 if title == "Memories" else 1), order, place, title)
        for order, (title, records) in enumerate(candidates.items())
        for place in range(len(records))
    )
    return ((title, candidates[title][place]) for _, _, place, title in sorted(turns))


def _section(title: str, records: Sequence[r.Record]) -> str:
    return f"\n## {title}\n\n" + "".join(map(_entry, records)) if records else ""


def _entry(record: r.Record) -> str:
    facts: list[str | None] = [record.project and f"project {record.project}"]
    if isinstance(record, r.Memory):
        facts.insert(0, record.kind)
    elif isinstance(record, r.Decision):
        facts += [str(day_of(record.decided_at)), record.reason and f"why: {excerpt(record.reason, _LONGEST_ENTRY)}"]
    elif isinstance(record, r.Commitment):
        facts += [
            f"{name} {when.isoformat()[:16]}"
            for name, when in (("set for", record.window_start), ("due", record.deadline))
            if when
        ]
    text = record.text if isinstance(record, r.Memory) and record.pinned else excerpt(record.text, _LONGEST_ENTRY)
    said = "; ".join(filter(None, facts))
    # On one line, a user's text cannot open a heading or an entry of its own.
    return f"- [{record.id}] {one_line(text + (f' ({said})' if said else ''))}\n"
