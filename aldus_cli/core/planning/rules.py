"""The rules that active memories set for the planner, and which commitments each one binds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from aldus_cli.core.domain.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.core.planning.steering import Rule
from aldus_cli.core.records import store
from aldus_cli.core.vault import models as m
from aldus_cli.core.workspace import Workspace

_NEVER_RULES = [MemoryKind.EXPERIENCE.value, MemoryKind.GOAL.value, MemoryKind.REFERENCE.value]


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
    memories = store.load(ws, Memory, m.Memory.state == MemoryState.ACTIVE.value, m.Memory.kind.not_in(_NEVER_RULES))
    if not memories:
        return []
    from aldus_cli.core.language.constraints import applies, read_constraint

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
