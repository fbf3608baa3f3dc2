"""What the notes say: the records, with their evidence, concepts and versions."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from aldus_cli.features.notes import file_names
from aldus_cli.features.notes.note import Value
from aldus_cli.model.records import Decision, LinkKind, Memory, MemoryKind, Record, Thought
from aldus_cli.model.times import day_of
from aldus_cli.store import links, mirror
from aldus_cli.store.note_files import folded
from aldus_cli.store.records import find
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.claims.topics import concepts

Noted = Memory | Decision | Thought

GLOBAL, PROJECTS, ARCHIVE, CONCEPTS = "Global", "Projects", "archive", "Concepts"
SUBJECTS = {kind: f"{kind.capitalize()}s" for kind in MemoryKind} | {
    MemoryKind.IDENTITY: "Identity",
    MemoryKind.RELATIONSHIP: "People",
    MemoryKind.KNOWLEDGE: "Knowledge",
    MemoryKind.PROJECT_CONTEXT: "Context",
}
_READ_FOR_CONCEPTS = 1000


def load(ws: Workspace) -> dict[str, Noted]:
    """By UUID, private ones included."""
    found: list[Noted] = [*find(ws, Decision), *find(ws, Memory), *find(ws, Thought)]
    return {record.uuid: record for record in _without_twins(ws, found)}


def _without_twins(ws: Workspace, records: Sequence[Noted]) -> list[Noted]:
    """The memory that a decision proposed says the same, so the decision's note stands for both."""
    twins = links.came_from_decisions(ws.vault, records)
    return [record for record in records if not (isinstance(record, Memory) and record.id in twins)]


def folder_of(record: Noted) -> str:
    subject = SUBJECTS[record.kind] if isinstance(record, Memory) else f"{record.type.capitalize()}s"
    scope = f"{PROJECTS}/{file_names.safe(record.project)}" if record.project else GLOBAL
    return f"{scope}/{subject}" if record.is_open else f"{ARCHIVE}/{scope}/{subject}"


class Contents:
    """Nothing in it refers to a record that it was not given."""

    def __init__(self, ws: Workspace, records: Sequence[Record]) -> None:
        noted = _without_twins(ws, [record for record in records if isinstance(record, Noted)])
        # Current ones come first, and so get the plain names.
        self.records = sorted(noted, key=lambda record: not record.is_open)
        self.earlier: dict[str, list[str]] = defaultdict(list)
        self.later: dict[str, list[str]] = defaultdict(list)
        uuids = {record.id: record.uuid for record in self.records}
        for new, old in sorted(set(links.pairs(ws.vault, LinkKind.SUPERSEDES))):
            if new in uuids and old in uuids:
                self.earlier[uuids[new]].append(uuids[old])
                self.later[uuids[old]].append(uuids[new])
        self._evidence = mirror.first_quotes(ws.vault)
        self.concepts = {record.uuid: _concepts(record) for record in self.records}

    def values(self, record: Noted, link: Callable[[str], str], concept: Callable[[str], str]) -> dict[str, Value]:
        created = record.decided_at if isinstance(record, Decision) else record.created_at
        values: dict[str, Value | None] = {
            "id": record.id,
            "type": record.type.value,
            "kind": "decision" if isinstance(record, Decision) else record.kind.value,
            "state": record.state.value,
            "pinned": isinstance(record, Memory) and record.pinned,
            "project": record.project,
            "created": str(day_of(created)) if created else None,
            "reason": record.reason if isinstance(record, Decision) else None,
            "evidence": self._evidence.get(record.uuid) or record.text,
            "concepts": [concept(name) for name in self.concepts[record.uuid]],
            "supersedes": [link(uuid) for uuid in self.earlier.get(record.uuid, ())],
            "superseded_by": [] if record.is_open else [link(uuid) for uuid in self.later.get(record.uuid, ())],
            "aldus_id": record.uuid,
        }
        return {key: value for key, value in values.items() if value is not None and value != []}


def _concepts(record: Record) -> list[str]:
    found = [*concepts(record.text[:_READ_FOR_CONCEPTS]), *record.tags] if record.is_open else []
    return list({folded(name): name for name in map(file_names.safe, found)}.values())
