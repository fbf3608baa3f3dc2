"""Memories, and the user's word on them."""

from collections.abc import Iterable
from dataclasses import replace

from aldus_cli.features.memory.concepts import Concept, concept_map
from aldus_cli.features.records import beliefs, filters, folders, links, projects, store, values
from aldus_cli.features.records.beliefs import Beliefs
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import CONFIRMED, Actor, LinkKind, Memory, MemoryKind, MemoryState, RecordType
from aldus_cli.model.text import checked, choice
from aldus_cli.model.value import INFERRED, STATED, importance_of
from aldus_cli.store import evidence
from aldus_cli.store.changes import Changes
from aldus_cli.store.privacy import marking
from aldus_cli.store.workspace import Feature
from aldus_cli.text.reading import Context, is_personal

_MOST_RECHECKED = 100


class Memories(Feature):
    def find(self, state: str | None = None, *terms: str, kind: str | None = None) -> list[Memory]:
        """Pinned first, then by value. They are the active and waiting ones, unless a state or "all" is named."""
        states = list(MemoryState) if state == "all" else [choice(MemoryState, state, "a state")] if state else []
        criteria: dict[str, object] = {"state": states or (MemoryState.ACTIVE, MemoryState.CANDIDATE)}
        criteria |= {"kind": choice(MemoryKind, kind, "a kind of memory")} if kind else {}
        found = filter(filters.parse(self._ws, terms).matches, store.find(self._ws, Memory, **criteria))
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
                store.update(changes, same, pinned=pin or same.pinned)
                if private and marking.make_private(changes, [same.uuid]):
                    note = ws.voice()("{id} says the same, and is now private too.", id=same.id)
                    ws.vault.after_commit(lambda: ws.prompts.notice(note))
            else:
                uuid = projects.ensure(changes, memory.project).uuid if memory.project else None
                memory = beliefs.say_anew(changes, known.gated(memory, ws.actor), uuid)
            changes.about(memory.uuid)
        return store.fresh(ws, [memory])[0]

    def confirm(self, *ids: int, keep_both: bool = False, reason: str | None = None) -> list[Memory]:
        """Make them active. Returns them, then the memories that they contradicted and have superseded.

        An agent's repeat of a memory that was hidden from it is folded into that one.
        """
        with self._ws.change("confirmed") as changes:
            named, replaced = store.get_all(self._ws, ids, Memory), []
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
                    beliefs.supersede(changes, rival, memory, why)
                    replaced.append(rival)
                self._name_rivals(changes)
        touched = store.fresh(self._ws, {memory.id: memory for memory in memories + replaced}.values())
        return sorted(touched, key=lambda memory: not memory.is_open)

    def reject(self, *ids: int) -> list[Memory]:
        return self._retire(ids, MemoryState.REJECTED)

    def archive(self, *ids: int) -> list[Memory]:
        return self._retire(ids, MemoryState.ARCHIVED)

    def pin(self, *ids: int, pinned: bool = True) -> list[Memory]:
        """A pinned memory is in every brief, in full, once it is active."""
        with self._ws.change("pinned" if pinned else "unpinned") as changes:
            memories = store.get_all(self._ws, ids, Memory)
            for memory in memories:
                if not store.update(changes, memory, pinned=pinned):
                    raise Refused(f"{memory.id} is {'already' if pinned else 'not'} pinned.")
                changes.about(memory.uuid)
        return store.fresh(self._ws, memories)

    def history(self, id: int) -> list[Memory]:
        """Every version in its chain, oldest first."""
        chain = {memory.id: memory for memory in store.get_all(self._ws, [id], Memory)}
        queue = list(chain.values())
        while queue:
            related = links.of(self._ws.vault, queue.pop())
            new = {
                link.id for link in related if link.relation.startswith("supersede") and link.type == RecordType.MEMORY
            }
            found = store.get_all(self._ws, new - set(chain), Memory)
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
        here = None if is_personal(part) else folders.current_project(self._ws)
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
            beliefs.fold(changes, memory, original)
        return original or memory

    def _earlier_version(self, memory: Memory) -> list[tuple[Memory, str]]:
        """An edit that had to wait left the version before it active."""
        earlier = [link.id for link in links.of(self._ws.vault, memory) if link.relation == LinkKind.SUPERSEDES]
        return [
            (old, "it is a later version")
            for old in store.get_all(self._ws, earlier, Memory)
            if old.state == MemoryState.ACTIVE
        ]

    def _name_rivals(self, changes: Changes) -> None:
        """What still waits may now contradict the memory that has just become active."""
        known = Beliefs(self._ws)
        for waiting in store.find(self._ws, Memory, state=MemoryState.CANDIDATE)[-_MOST_RECHECKED:]:
            if not waiting.conflicts_with and (rivals := known.rivals(waiting)):
                store.update(changes, waiting, conflicts_with=rivals[0][0].id)

    def _retire(self, ids: Iterable[int], state: MemoryState) -> list[Memory]:
        with self._ws.change(state.value) as changes:
            memories = store.get_all(self._ws, ids, Memory)
            for memory in memories:
                self._set(changes, memory, state, retired=f"you {state} it")
        return store.fresh(self._ws, memories)

    def _set(self, changes: Changes, memory: Memory, state: MemoryState, **fields: object) -> None:
        is_unsettled = state == MemoryState.ACTIVE and (memory.conflicts_with or memory.repeats)
        if memory.state == state and not is_unsettled:
            raise Refused(f"{memory.id} is already {state}.")
        store.update(changes, memory, state=state, **fields)
        changes.about(memory.uuid)
