"""The concept map: current memories, thoughts and decisions under the things they are about. Nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from aldus_cli.features.records import store
from aldus_cli.model.records import Decision, Memory, MemoryState, Record, Thought
from aldus_cli.model.results import Result
from aldus_cli.store.workspace import Workspace

_DEPTH = 2

Tagged = tuple[Record, frozenset[str]]


@dataclass(frozen=True)
class Concept(Result):
    name: str
    records: tuple[Record, ...]
    narrower: tuple["Concept", ...]  # concepts that several of its records also share


def concept_map(ws: Workspace, only: str | None = None) -> list[Concept]:
    """Each record stands once, under the concept that it shares with the most others."""
    from aldus_cli.text.claims import concepts

    records: list[Record] = [memory for memory in store.find(ws, Memory) if memory.state == MemoryState.ACTIVE]
    records += [record for kind in (Decision, Thought) for record in store.find(ws, kind) if record.is_open]
    tagged = [
        (r, frozenset([*concepts(r.text), *r.tags, *filter(None, [r.project and r.project.lower()])])) for r in records
    ]
    if only is None:
        found, rest = _tree(tagged, _DEPTH)
        return [*found, Concept("unlinked", tuple(rest), ())] if rest else found
    names = {only.strip().lower(), *concepts(only)}
    members = [(record, found - names) for record, found in tagged if found & names]
    return [_concept(only.strip(), members, _DEPTH)] if members else []


def _tree(tagged: Sequence[Tagged], depth: int) -> tuple[list[Concept], list[Record]]:
    """The concepts, and the records that fall under none."""
    counts = Counter(name for _, names in tagged for name in names)
    groups: dict[str | None, list[Tagged]] = defaultdict(list)
    for record, names in tagged:
        groups[max(sorted(names), key=counts.__getitem__, default=None)].append((record, names))
    concepts: list[Concept] = []
    rest: list[Record] = []
    for name, members in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0] or "")):
        stands = len(members) > 1 or (depth == _DEPTH and not isinstance(members[0][0], Thought))
        if stands and (name or depth == _DEPTH):
            concepts.append(
                _concept(name or "other", [(record, names - {name}) for record, names in members], depth - 1)
            )
        else:
            rest += [record for record, _ in members]
    return concepts, rest


def _concept(name: str, members: Sequence[Tagged], depth: int) -> Concept:
    narrower, rest = (
        _tree(members, min(depth, _DEPTH - 1)) if depth and len(members) > 2 else ([], [r for r, _ in members])
    )
    return Concept(name, tuple(sorted(rest, key=lambda record: record.id or 0)), tuple(narrower))
