"""Listing memories, and the user's word on them."""

from collections.abc import Iterable

from aldus_cli.core.domain.errors import Refused
from aldus_cli.core.domain.records import Memory, MemoryState
from aldus_cli.core.domain.text import choice
from aldus_cli.core.records import store
from aldus_cli.core.vault import models as m
from aldus_cli.core.workspace import Feature


class Memories(Feature):
    def find(self, state: str | None = None) -> list[Memory]:
        """Those that are active or waiting, unless a state or "all" is named."""
        if state == "all":
            return store.load(self._ws, Memory)
        wanted = [choice(MemoryState, state, "a state")] if state else [MemoryState.ACTIVE, MemoryState.CANDIDATE]
        return store.load(self._ws, Memory, m.Memory.state.in_([name.value for name in wanted]))

    def confirm(self, *ids: int) -> list[Memory]:
        return self._set(ids, "confirmed", MemoryState.ACTIVE, why="you confirmed it", confidence=1.0)

    def reject(self, *ids: int) -> list[Memory]:
        return self._set(ids, "rejected", MemoryState.REJECTED)

    def archive(self, *ids: int) -> list[Memory]:
        return self._set(ids, "archived", MemoryState.ARCHIVED)

    def _set(self, ids: Iterable[int], verb: str, state: MemoryState, **fields: object) -> list[Memory]:
        with self._ws.change(verb) as changes:
            memories = store.get_all(self._ws, ids, Memory)
            for memory in memories:
                if memory.state == state:
                    raise Refused(f"{memory.id} is already {state}.")
                changes.update(m.Memory, memory.uuid, state=state, **fields)
                changes.about(memory.uuid)
            return store.fresh(self._ws, memories)
