"""The rules that active memories set for the planner, and which commitments each one binds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from aldus_cli.features.planner.steering import Rule
from aldus_cli.features.records import store
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.store import plans, state
from aldus_cli.store.workspace import Workspace

_NEVER_RULES = (MemoryKind.EXPERIENCE, MemoryKind.GOAL, MemoryKind.REFERENCE)
_RULING = "ruling memories"


class Binding(NamedTuple):
    rule: Rule
    memory: Memory
    matches: Callable[[str], bool] | None  # None for all work

    @property
    def binds_all(self) -> bool:
        return self.matches is None and self.memory.project is None

    def binds(self, commitment: Commitment) -> bool:
        if self.memory.project not in (None, commitment.project):
            return False
        return self.matches is None or self.matches(" ".join((commitment.title, *commitment.tags)))


def bindings(ws: Workspace) -> list[Binding]:
    """Which memories set a rule is kept for the day, so only those and the ones changed since are read again."""
    basis = f"{ws.now().date()} {ws.settings.conventions}"
    latest = ws.vault.last_number("changeset")
    kept_basis, seen, numbers = state.get(ws.vault, _RULING, [None, 0, []])
    if kept_basis == basis and seen <= latest:
        numbers += plans.memories_changed(ws.vault, seen)
        memories = store.find(ws, Memory, id=numbers) if numbers else []
    else:
        memories = store.find(ws, Memory, state=MemoryState.ACTIVE)
    found = _read(ws, [one for one in memories if one.state == MemoryState.ACTIVE and one.kind not in _NEVER_RULES])
    state.put(ws.vault, _RULING, [basis, latest, [binding.memory.id for binding in found]])
    return found


def _read(ws: Workspace, memories: list[Memory]) -> list[Binding]:
    if not memories:
        return []
    from aldus_cli.text.constraints import applies, read_constraint

    read = ((memory, read_constraint(memory.text, ws.settings.conventions)) for memory in memories)
    return [
        Binding(
            Rule(memory.id or 0, c.hard, c.avoid, c.weekdays, tuple(c.spans)),
            memory,
            partial(applies, c) if c.activity else None,
        )
        for memory, c in read
        if c
    ]
