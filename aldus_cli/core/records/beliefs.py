"""The memory gate: whether a memory is new, a repeat or a contradiction, and whether it is active or waits."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from aldus_cli.core.domain.errors import Refused
from aldus_cli.core.domain.frozen import frozen
from aldus_cli.core.domain.records import Actor, LinkKind, Memory, MemoryKind, MemoryState, Record
from aldus_cli.core.domain.results import Result
from aldus_cli.core.domain.text import checked, excerpt
from aldus_cli.core.domain.value import GATE, STANDING
from aldus_cli.core.records import links, scopes, store
from aldus_cli.core.vault import codec
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes, new_id
from aldus_cli.core.workspace import Workspace

STATED, CONFIRMED, INFERRED = "stated by you", "confirmed by you", "inferred"
APPROVED = "written by an agent, through the action gate"
FROM_A_DECISION, FROM_BEHAVIOUR = "inferred from a decision", "inferred from what you keep doing"
_RULES = (MemoryKind.PRINCIPLE, MemoryKind.CONSTRAINT)


@frozen
class Source(Result):
    input_id: int
    at: datetime
    quote: str


def importance_of(kind: MemoryKind) -> float:
    return {4: 0.95, 3: 0.9, 2: 0.85}.get(STANDING[kind].level, GATE)


def passes_gate(memory: Memory) -> bool:
    always_waits = memory.basis in (FROM_A_DECISION, FROM_BEHAVIOUR) or (
        memory.basis == INFERRED and memory.kind in _RULES
    )
    return min(memory.confidence, memory.importance) >= GATE and not always_waits and memory.conflicts_with is None


class Beliefs:
    """The stored memories, loaded once, and only if a text turns out to hold one."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    @cached_property
    def _known(self) -> list[Memory]:
        return store.load(self._ws, Memory)

    def add(self, memory: Memory) -> None:
        self._known.append(memory)

    def same_as(self, memory: Memory) -> Memory | None:
        """One that says the same: a current one if there is one, else one that was put aside."""
        wanted = " ".join(memory.text.casefold().split()).rstrip(".。")
        same = [old for old, why in self._related(memory, "same", wanted) if self._may_absorb(old, memory)]
        return max(same, key=lambda old: (old.state == MemoryState.ACTIVE, old.is_open), default=None)

    def rivals(self, memory: Memory) -> list[tuple[Memory, str]]:
        """The active memories that it contradicts, newest first, each with how."""
        found = [(old, why) for old, why in self._related(memory, "conflict")][::-1]
        if memory.conflicts_with not in (None, *(old.id for old, _ in found)):
            found += [(old, "a model found them at odds") for old in self._known if old.id == memory.conflicts_with]
        return [(old, why) for old, why in found if old.state == MemoryState.ACTIVE]

    def gated(self, memory: Memory, actor: Actor = Actor.USER, *, contradicts: int | None = None) -> Memory:
        """An agent's memory waits, whatever its scores, unless the user has granted memory.write."""
        may_write = actor not in (Actor.ASSISTANT, Actor.MODEL) or scopes.is_granted(self._ws.vault, "memory.write")
        memory = replace(memory, conflicts_with=contradicts or memory.conflicts_with)
        memory = replace(memory, conflicts_with=next((old.id for old, _ in self.rivals(memory)), None))
        return replace(memory, state=MemoryState.ACTIVE if may_write and passes_gate(memory) else MemoryState.CANDIDATE)

    def reinforce(self, changes: Changes | None, earlier: Memory, again: Memory) -> Memory:
        """Saying plainly what was only inferred makes it active, unless it contradicts something."""
        surest = earlier.confidence if self._ws.actor == Actor.ASSISTANT else max(earlier.confidence, again.confidence)
        stronger = replace(earlier, confidence=surest, times_said=earlier.times_said + 1)
        if earlier.state == MemoryState.CANDIDATE and again.basis == STATED:
            stronger = self.gated(replace(stronger, basis=STATED))
        if changes:
            changes.update(m.Memory, earlier.uuid, **store.details(changes, stronger))
        self._known[self._known.index(earlier)] = stronger
        return stronger

    def conflict_notes(self, memory: Memory) -> Iterator[str]:
        say = self._ws.voice()
        for rival in (old for old in self._known if memory.conflicts_with and old.id == memory.conflicts_with):
            yield say("It conflicts with {other}, “{text}”.", other=rival.id, text=excerpt(rival.text))
            yield say("To replace that: aldus memory confirm {id}; to keep both, add --keep-both", id=memory.id or "ID")

    def _may_absorb(self, old: Memory, new: Memory) -> bool:
        """An assistant must not be able to tell that a private memory exists."""
        return old.private == new.private or (old.private and self._ws.actor != Actor.ASSISTANT)

    def _related(self, memory: Memory, kind: str, wording: str | None = None) -> Iterator[tuple[Memory, str]]:
        from aldus_cli.core.language.claims import relation

        # Rules for different projects are no conflict, and one for a project is an exception to a global one.
        for old in self._known:
            if old.project != memory.project or (old.uuid and old.uuid == memory.uuid):
                continue
            if wording and " ".join(old.text.casefold().split()).rstrip(".。") == wording:
                yield old, ""
            elif (found := relation(memory.text, old.text)) and found.kind == kind:
                yield old, found.why


def check_version(memory: Memory, version: int | None) -> None:
    if memory.version != version:
        raise Refused(f"Memory {memory.id} is no longer as it was at version {version}. Read it again first.")


def supersede(changes: Changes, old: Memory, new: Memory, reason: str) -> None:
    changes.update(m.Memory, old.uuid, state=MemoryState.SUPERSEDED, retired=reason)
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
    project = changes.vault.value(m.Record.select(m.Record.project).where(m.Record.id == old.uuid))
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
    source = keep_words(changes, memory.text, private=memory.private)
    stored = store.add(changes, memory, source=source, project=project)
    changes.insert(m.Evidence, record=stored.uuid, input=source, role="source", quote=memory.text, position=0)
    return stored


def keep_words(changes: Changes, text: str, *, private: bool) -> str:
    """An input that is filed already. Returns its UUID."""
    row = {"id": new_id(), "number": changes.vault.next_number("input"), "text": text, "actor": changes.actor.value}
    flags = {"stated_type": "memory", "literal": 1, "private": int(private), "filed": 1}
    changes.vault.run(m.Input.insert(**row, **flags, captured_at=codec.stored(changes.now)))
    return str(row["id"])


def sources(ws: Workspace, record: Record) -> list[Source]:
    query = m.Evidence.select(m.Evidence.quote, m.Input.number, m.Input.captured_at).join(
        m.Input, on=m.Input.id == m.Evidence.input
    )
    rows = ws.vault.rows(
        query.where(m.Evidence.record == record.uuid, m.Evidence.deleted_at.is_null()).order_by(m.Input.number)
    )
    return [Source(row["number"], codec.instant(row["captured_at"], ws.zone), row["quote"]) for row in rows]
