"""What becomes of thoughts and decisions."""

import re
from collections.abc import Iterable
from typing import Any

from aldus_cli.features.records import edits
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Commitment, Decision, DecisionState, LinkKind, MemoryState, Thought, ThoughtState
from aldus_cli.model.text import checked
from aldus_cli.store import links, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.evidence import add_note
from aldus_cli.store.workspace import Feature


class Thoughts(Feature):
    def explore(self, *ids: int, note: str | None = None) -> list[Thought]:
        """Mark them as being worked on, with what was found as a note."""
        return self._move(ids, ThoughtState.EXPLORED, note)

    def archive(self, *ids: int) -> list[Thought]:
        return self._move(ids, ThoughtState.ARCHIVED, None)

    def convert(self, id: int, **fields: Any) -> Commitment:
        """A new commitment that links back to the thought. The fields are those of `Records.edit`."""
        with self._ws.change("made a commitment of") as changes:
            [thought] = records.get_all(self._ws, [id], Thought)
            if not records.update(changes, thought, state=ThoughtState.CONVERTED):
                raise Refused(f"{id} is already a commitment. `aldus show {id}` names it.")
            commitment = records.add_beside(changes, Commitment(text=thought.text), thought)
            links.add(changes, commitment, LinkKind.CAME_FROM, thought)
            changes.about(thought.uuid)
            edits.apply(self._ws, changes, commitment, Edit(**fields))
            return records.fresh(self._ws, [commitment])[0]

    def _move(self, ids: Iterable[int], state: ThoughtState, note: str | None) -> list[Thought]:
        with self._ws.change(state.value) as changes:
            thoughts = records.get_all(self._ws, ids, Thought)
            for thought in thoughts:
                if not records.update(changes, thought, state=state) and note is None:
                    raise Refused(f"{thought.id} is already {state}.")
                if note is not None:
                    add_note(changes, thought.uuid, note)
                changes.about(thought.uuid)
            return records.fresh(self._ws, thoughts)


class Decisions(Feature):
    def supersede(self, id: int, by: int | str, *, reason: str | None = None) -> list[Decision]:
        """`by` is another decision, by its id or its words, or the words of a new one. Returns the old and the new."""
        with self._ws.change("superseded") as changes:
            [old] = self._active([id])
            new = self._active([by])[0] if isinstance(by, int) else self._said(by) or self._new(changes, by, old)
            if new.id == old.id:
                raise Refused("A decision cannot supersede itself.")
            if reason is not None:
                records.update(changes, new, reason=checked(reason, "The reason").strip())
            links.add(changes, new, LinkKind.SUPERSEDES, old)
            self._retire(changes, old, DecisionState.SUPERSEDED)
            return records.fresh(self._ws, [old, new])

    def retract(self, *ids: int, reason: str | None = None) -> list[Decision]:
        with self._ws.change("retracted") as changes:
            decisions = self._active(ids)
            for decision in decisions:
                self._retire(changes, decision, DecisionState.RETRACTED)
                if reason is not None:
                    add_note(changes, decision.uuid, reason)
            return records.fresh(self._ws, decisions)

    def _active(self, ids: Iterable[int]) -> list[Decision]:
        decisions = records.get_all(self._ws, ids, Decision)
        for decision in decisions:
            if not decision.is_open:
                raise Refused(f"{decision.id} is already {decision.state}. `aldus reopen {decision.id}` restores it.")
        return decisions

    def _said(self, text: str) -> Decision | None:
        """The active decision in these words. Their order counts: "A, not B" is not "B, not A"."""
        wanted = _wording(checked(text))
        active = records.find(self._ws, Decision, state=DecisionState.ACTIVE)
        return next((one for one in reversed(active) if wanted in _wordings(one)), None) if wanted else None

    def _new(self, changes: Changes, text: str, old: Decision) -> Decision:
        decision = Decision(text=checked(text).strip(), decided_at=changes.now, tags=old.tags, private=old.private)
        return records.add(changes, decision, source=None, project=records.project_uuid(changes.vault, old))

    def _retire(self, changes: Changes, decision: Decision, state: DecisionState) -> None:
        records.update(changes, decision, state=state)
        for memory in links.proposed_memories(self._ws, decision):
            if memory.is_open:
                retired = MemoryState.SUPERSEDED if state == DecisionState.SUPERSEDED else MemoryState.ARCHIVED
                records.update(changes, memory, state=retired, retired=f"decision {decision.id} was {state}")
        changes.about(decision.uuid)


def _wordings(decision: Decision) -> set[str]:
    """With its reason and without."""
    bare = re.split(r"(?i)\bbecause\b|因为", decision.text)[0]
    joined = (f"{bare} {link}{decision.reason}" for link in ("because ", "因为") if decision.reason)
    return set(map(_wording, (decision.text, bare, *joined)))


def _wording(text: str) -> str:
    lead = r"^\W*(?:decision:|(?:(?:we|i)(?:['’]ve| have)? )?(?:decided|agreed)(?: to| on| that|:)?|(?:我们?)?决定)"
    return " ".join(re.findall(r"\w+(?:[+#]+)?|[$€£%]", re.sub(lead, "", " ".join(text.casefold().split()))))
