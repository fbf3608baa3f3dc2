"""Memories, the user's word on them, and the concept map, which is worked out each time and not stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from aldus_cli.features import values
from aldus_cli.features.records import filters, memory_gate
from aldus_cli.features.records.memory_gate import Beliefs
from aldus_cli.model.errors import Refused
from aldus_cli.model.memory_value import INFERRED, STATED, importance_of
from aldus_cli.model.records import (
    CONFIRMED,
    Actor,
    Decision,
    LinkKind,
    Memory,
    MemoryKind,
    MemoryState,
    Record,
    RecordType,
    Thought,
)
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked, choice
from aldus_cli.store import evidence, links, privacy, projects
from aldus_cli.store.changes import Changes
from aldus_cli.store.records import find, fresh, get_all, update
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text.reading import Context, is_personal

_DEPTH = 2

Tagged = tuple[Record, frozenset[str]]

_MOST_RECHECKED = 100


@dataclass(frozen=True)
class Concept(Result):
    name: str
    records: tuple[Record, ...]
    narrower: tuple["Concept", ...]  # concepts that several of its records also share


def concept_map(ws: Workspace, only: str | None = None) -> list[Concept]:
    """Each record stands once, under the concept that it shares with the most others."""
    from aldus_cli.text.claims.topics import concepts

    records: list[Record] = [memory for memory in find(ws, Memory) if memory.state == MemoryState.ACTIVE]
    records += [record for kind in (Decision, Thought) for record in find(ws, kind) if record.is_open]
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


class Memories(Feature):
    def find(self, state: str | None = None, *terms: str, kind: str | None = None) -> list[Memory]:
        """Pinned first, then by value. They are the active and waiting ones, unless a state or "all" is named."""
        state = MemoryState.CANDIDATE if state and state.lower() == "unconfirmed" else state
        states = list(MemoryState) if state == "all" else [choice(MemoryState, state, "a state")] if state else []
        criteria: dict[str, object] = {"state": states or (MemoryState.ACTIVE, MemoryState.CANDIDATE)}
        criteria |= {"kind": choice(MemoryKind, kind, "a kind of memory")} if kind else {}
        found = filter(filters.parse(self._ws, terms).matches, find(self._ws, Memory, **criteria))
        if state != "all" and not self._ws.is_veiled:
            found = filter(lambda memory: not memory.needs_no_answer, found)
        return sorted(found, key=lambda memory: (not memory.pinned, -memory.value))

    def add(
        self,
        text: str,
        *,
        kind: str | None = None,
        project: str | None = None,
        pin: bool = False,
        private: bool = False,
    ) -> Memory:
        """State a memory. Saying one again adds evidence to it, and one that contradicts another waits."""
        ws, known = self._ws, Beliefs(self._ws)
        with ws.change("remembered") as changes:
            memory = self.draft(checked(text).strip(), kind=kind, project=project)
            memory = replace(memory, pinned=pin, private=private)
            if (same := known.same_as(memory)) and same.is_open:
                source = evidence.keep_words(changes, memory.text, private=private)
                evidence.cite(changes, same, source, "repeat", memory.text)
                memory = known.reinforce(changes, same, memory)
                update(changes, same, pinned=pin or same.pinned)
                if private and privacy.make_private(changes, [same.uuid]):
                    note = ws.voice()("{id} says the same, and is now private too.", id=same.id)
                    ws.vault.after_commit(lambda: ws.prompts.notice(note))
            else:
                uuid = projects.ensure(changes, memory.project).uuid if memory.project else None
                memory = memory_gate.say_anew(changes, known.gated(memory, ws.actor), uuid)
            changes.about(memory.uuid)
        return fresh(ws, [memory])[0]

    def confirm(self, *ids: int, keep_both: bool = False, reason: str | None = None) -> list[Memory]:
        """Make them active. Returns them, then the memories that they contradicted and have superseded.

        An agent's repeat of a memory that was hidden from it is folded into that one.
        """
        with self._ws.change("confirmed") as changes:
            named, replaced = get_all(self._ws, ids, Memory), []
            memories = list({one.id: one for one in (self._folded(changes, one) for one in named)}.values())
            for memory in memories:
                if memory not in named and memory.state == MemoryState.ACTIVE:
                    continue
                rivals = [] if keep_both else Beliefs(self._ws).rivals(memory)
                self._set(changes, memory, MemoryState.ACTIVE, basis=CONFIRMED, confidence=1.0, retired=None)
                links.remove(changes, LinkKind.SUPERSEDES, to=[memory])
                for rival, how in rivals + self._earlier_version(memory):
                    why = (
                        checked(reason, "The reason")
                        if reason
                        else f"you confirmed {memory.id}, which contradicts it: {how}"
                    )
                    memory_gate.supersede(changes, rival, memory, why)
                    replaced.append(rival)
                self._name_rivals(changes)
        touched = fresh(self._ws, {memory.id: memory for memory in memories + replaced}.values())
        return sorted(touched, key=lambda memory: not memory.is_open)

    def effects(self, id: int) -> list[str]:
        """What it changes in plans, or that the planner cannot follow it. Empty unless it is an active rule of time."""
        return self._ws.effects_of(self._ws, get_all(self._ws, [id], Memory)[0])

    def reject(self, *ids: int) -> list[Memory]:
        return self._retire(ids, MemoryState.REJECTED)

    def archive(self, *ids: int) -> list[Memory]:
        return self._retire(ids, MemoryState.ARCHIVED)

    def pin(self, *ids: int, pinned: bool = True) -> list[Memory]:
        """A pinned memory is in every brief, in full, once it is active."""
        with self._ws.change("pinned" if pinned else "unpinned") as changes:
            memories = get_all(self._ws, ids, Memory)
            for memory in memories:
                if not update(changes, memory, pinned=pinned):
                    raise Refused(f"{memory.id} is {'already' if pinned else 'not'} pinned.")
                changes.about(memory.uuid)
        return fresh(self._ws, memories)

    def history(self, id: int) -> list[Memory]:
        """Every version in its chain, oldest first."""
        chain = {memory.id: memory for memory in get_all(self._ws, [id], Memory)}
        queue = list(chain.values())
        while queue:
            related = links.of(self._ws.vault, queue.pop())
            new = {
                link.id for link in related if link.relation.startswith("supersede") and link.type == RecordType.MEMORY
            }
            found = get_all(self._ws, new - set(chain), Memory)
            chain |= {memory.id: memory for memory in found}
            queue += found
        return sorted(chain.values(), key=lambda memory: memory.id or 0)

    def map(self, concept: str | None = None) -> list[Concept]:
        return concept_map(self._ws, concept)

    def draft(self, text: str, *, kind: str | None = None, project: str | None = None) -> Memory:
        """The memory that the words stand for, before the gate. Nothing is stored."""
        from aldus_cli.text.reader import read_as_one

        is_own = self._ws.actor == Actor.USER
        known = tuple(projects.seen_by(self._ws.vault, self._ws.actor))
        part = read_as_one(
            text, Context(self._ws.now(), self._ws.settings.conventions, known, stated_type=RecordType.MEMORY)
        )
        here = None if is_personal(part) else projects.current_project(self._ws)
        its_kind = choice(MemoryKind, kind, "a kind of memory") if kind else part.memory_kind
        name = None if values.is_none(project) else project or part.project or here
        return Memory(
            text=part.text,
            kind=its_kind,
            state=MemoryState.CANDIDATE,
            confidence=1.0 if is_own else part.confidence,
            importance=importance_of(its_kind),
            basis=STATED if is_own else INFERRED,
            project=(found.name if (found := projects.find(known, name)) else name) if name else None,
            tags=part.tags,
        )

    def _folded(self, changes: Changes, memory: Memory) -> Memory:
        if original := memory.repeats and Beliefs(self._ws).original_of(memory):
            memory_gate.fold(changes, memory, original)
        return original or memory

    def _earlier_version(self, memory: Memory) -> list[tuple[Memory, str]]:
        """An edit that had to wait left the version before it active."""
        earlier = [link.id for link in links.of(self._ws.vault, memory) if link.relation == LinkKind.SUPERSEDES]
        return [
            (old, "it is a later version")
            for old in get_all(self._ws, earlier, Memory)
            if old.state == MemoryState.ACTIVE
        ]

    def _name_rivals(self, changes: Changes) -> None:
        """What still waits may now contradict the memory that has just become active."""
        known = Beliefs(self._ws)
        for waiting in find(self._ws, Memory, state=MemoryState.CANDIDATE)[-_MOST_RECHECKED:]:
            if not waiting.conflicts_with and (rivals := known.rivals(waiting)):
                update(changes, waiting, conflicts_with=rivals[0][0].id)

    def _retire(self, ids: Iterable[int], state: MemoryState) -> list[Memory]:
        with self._ws.change(state.value) as changes:
            memories = get_all(self._ws, ids, Memory)
            for memory in memories:
                self._set(changes, memory, state, retired=f"you {state} it")
        return fresh(self._ws, memories)

    def _set(self, changes: Changes, memory: Memory, state: MemoryState, **fields: object) -> None:
        is_unsettled = state == MemoryState.ACTIVE and (memory.conflicts_with or memory.repeats)
        if memory.state == state and not is_unsettled:
            raise Refused(f"{memory.id} is already {state}.")
        update(changes, memory, state=state, **fields)
        changes.about(memory.uuid)
