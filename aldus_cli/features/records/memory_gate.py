"""The memory gate: whether a memory is new, a repeat or a contradiction, and whether it is active or waits."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from aldus_cli.model.errors import Refused
from aldus_cli.model.memory_value import APPROVED, FROM_A_DECISION, FROM_BEHAVIOUR, GATE, INFERRED, STATED
from aldus_cli.model.records import AGENTS, Actor, LinkKind, Memory, MemoryKind, MemoryState
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import evidence, links, projects, records, visibility
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace

_RULES = (MemoryKind.PRINCIPLE, MemoryKind.CONSTRAINT)


def _passes_gate(memory: Memory) -> bool:
    always_waits = memory.basis in (FROM_A_DECISION, FROM_BEHAVIOUR) or (
        memory.basis == INFERRED and memory.kind in _RULES
    )
    return min(memory.confidence, memory.importance) >= GATE and not always_waits and memory.conflicts_with is None


class Beliefs:
    """The stored memories, loaded once, and only if a text turns out to hold one.

    For an agent, only those that it may see are repeated, contradicted or changed. What its memory has to do with the
    others is noted for the user alone.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    @cached_property
    def _known(self) -> list[Memory]:
        return records.find(self._ws, Memory)

    @cached_property
    def _may_see(self) -> Callable[[Memory], bool]:
        return self._ws.audience().allows

    def add(self, memory: Memory) -> None:
        self._known.append(memory)

    def same_as(self, memory: Memory) -> Memory | None:
        """One that says the same: a current one if there is one, else one that was put aside."""
        return _foremost([old for old, _ in self._related(memory, "same")])

    def original_of(self, memory: Memory) -> Memory | None:
        """The current memory that an agent's repeats."""
        return next((old for old in self._known if memory.repeats and old.id == memory.repeats and old.is_open), None)

    def rivals(self, memory: Memory) -> list[tuple[Memory, str]]:
        """The active memories that it contradicts, newest first, each with how."""
        found = [(old, why) for old, why in self._related(memory, "conflict")][::-1]
        if memory.conflicts_with not in (None, *(old.id for old, _ in found)):
            named = (old for old in self._known if old.id == memory.conflicts_with and self._may_see(old))
            found += [(old, "a model found them at odds") for old in named]
        return [(old, why) for old, why in found if old.state == MemoryState.ACTIVE]

    def gated(self, memory: Memory, actor: Actor = Actor.USER, *, contradicts: int | None = None) -> Memory:
        """An agent's memory waits, whatever its scores, unless the user has granted memory.write."""
        may_write = actor not in AGENTS or visibility.is_granted(self._ws.vault, "memory.write")
        memory = replace(memory, conflicts_with=contradicts or memory.conflicts_with)
        memory = replace(memory, conflicts_with=next((old.id for old, _ in self.rivals(memory)), None))
        passes = may_write and _passes_gate(memory)
        memory = replace(memory, repeats=None, state=MemoryState.ACTIVE if passes else MemoryState.CANDIDATE)
        return self._beside_the_hidden(memory) if self._ws.is_veiled else memory

    def reinforce(self, changes: Changes | None, earlier: Memory, again: Memory) -> Memory:
        """Saying plainly what was only inferred makes it active, unless it contradicts something."""
        surest = earlier.confidence if self._ws.is_veiled else max(earlier.confidence, again.confidence)
        stronger = replace(earlier, confidence=surest, times_said=earlier.times_said + 1)
        if earlier.state == MemoryState.CANDIDATE and again.basis == STATED:
            stronger = self.gated(replace(stronger, basis=STATED))
        if changes:
            records.rewrite(changes, earlier, stronger)
        self._known[self._known.index(earlier)] = stronger
        return stronger

    def conflict_notes(self, memory: Memory) -> Iterator[str]:
        say = self._ws.voice()
        for rival in (old for old in self._known if memory.conflicts_with and old.id == memory.conflicts_with):
            yield say("It conflicts with {other}, “{text}”.", other=rival.id, text=excerpt(rival.text))
            yield say("To replace that: aldus memory confirm {id}; to keep both, add --keep-both", id=memory.id or "ID")

    def _beside_the_hidden(self, memory: Memory) -> Memory:
        """They hold it back only if the agent cannot read it again, since it would see that."""
        home = projects.find(projects.load(self._ws.vault), memory.project) if memory.project else None
        placed = replace(memory, project=home.name if home else memory.project)
        same = _foremost([old for old, _ in self._related(placed, "same", hidden=True) if old.repeats is None])
        rivals = [
            old.id for old, _ in self._related(placed, "conflict", hidden=True) if old.state == MemoryState.ACTIVE
        ]
        is_held = (same or rivals) and not self._may_see(memory)
        return replace(
            memory,
            repeats=same.id if same else None,
            conflicts_with=memory.conflicts_with or (rivals[-1] if rivals else None),
            state=MemoryState.CANDIDATE if is_held else memory.state,
        )

    def _related(self, memory: Memory, kind: str, *, hidden: bool = False) -> Iterator[tuple[Memory, str]]:
        from aldus_cli.text.claims.comparison import relation

        wording = _wording(memory) if kind == "same" else None
        # Said again in private, it must find the first wherever that was filed.
        reaches_any_project = kind == "same" and memory.private and not memory.project and not self._ws.is_veiled
        # Rules for different projects are no conflict, and one for a project is an exception to a global one.
        for old in self._known:
            is_elsewhere = old.project != memory.project and not reaches_any_project
            if is_elsewhere or (old.uuid and old.uuid == memory.uuid) or self._may_see(old) == hidden:
                continue
            if wording and _wording(old) == wording:
                yield old, ""
            elif (found := relation(memory.text, old.text)) and found.kind == kind:
                yield old, found.why


def _wording(memory: Memory) -> str:
    return " ".join(memory.text.casefold().split()).rstrip(".。")


def _foremost(same: list[Memory]) -> Memory | None:
    return max(same, key=lambda old: (old.state == MemoryState.ACTIVE, old.is_open), default=None)


def as_if_alone(ws: Workspace, memory: Memory) -> Memory:
    """What an agent that may read no memories is told of one that it has filed."""
    alone = replace(memory, conflicts_with=None, repeats=None)
    passes = visibility.is_granted(ws.vault, "memory.write") and _passes_gate(alone)
    return replace(alone, state=MemoryState.ACTIVE if passes else MemoryState.CANDIDATE)


def fold(changes: Changes, repeat: Memory, original: Memory) -> None:
    """The repeat becomes one more time that the original was said."""
    evidence.cite_again(changes, original, [repeat])
    records.remove(changes, repeat)
    changes.about(original.uuid)


def check_version(memory: Memory, version: int | None) -> None:
    if memory.version != version:
        raise Refused(f"Memory {memory.id} is no longer as it was at version {version}. Read it again first.")


def supersede(changes: Changes, old: Memory, new: Memory, reason: str) -> None:
    records.update(changes, old, state=MemoryState.SUPERSEDED, retired=reason)
    if not any(link.relation == LinkKind.SUPERSEDES and link.id == old.id for link in links.of(changes.vault, new)):
        links.add(changes, new, LinkKind.SUPERSEDES, old)


def revise(ws: Workspace, changes: Changes, old: Memory, text: str) -> Memory:
    """A new version, whose evidence is the new words. If it has to wait, the old one stays active meanwhile."""
    text = checked(text).strip()
    if text == old.text:
        return old
    if not old.is_open:
        raise Refused(f"{old.id} is {old.state}. `aldus memory history {old.id}` shows its later versions.")
    version = replace(
        old,
        text=text,
        created_at=None,
        basis=STATED if changes.actor == Actor.USER else APPROVED,
        confidence=1.0,
        conflicts_with=None,
    )
    project = records.project_uuid(changes.vault, old)
    version = Beliefs(ws).gated(version)
    if changes.actor != Actor.USER and old.state != MemoryState.ACTIVE:
        # Rewording one that waits must not be a way for an agent to confirm it.
        version = replace(version, state=MemoryState.CANDIDATE)
    new = say_anew(changes, version, project)
    if new.state == MemoryState.ACTIVE or old.state != MemoryState.ACTIVE:
        supersede(
            changes, old, new, "you edited it" if changes.actor == Actor.USER else f"edited by the {changes.actor}"
        )
    else:
        links.add(changes, new, LinkKind.SUPERSEDES, old)
    return new


def say_anew(changes: Changes, memory: Memory, project: str | None) -> Memory:
    """Store a memory that the user typed outside a capture."""
    source = evidence.keep_words(changes, memory.text, private=memory.private)
    stored = records.add(changes, memory, source=source, project=project)
    evidence.cite(changes, stored, source, "source", memory.text)
    return stored
