"""Ordinary filing, held to what a file may do: no thoughts, no edits, and nothing back that the user put aside."""

from dataclasses import replace

from aldus_cli.features.capture.earlier import Earlier
from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.capture.inputs import Input
from aldus_cli.features.capture.receipt import Filed
from aldus_cli.features.records import store
from aldus_cli.features.records.beliefs import Beliefs
from aldus_cli.model import records as r
from aldus_cli.store import learned_files
from aldus_cli.store.changes import Changes
from aldus_cli.store.criteria import Not
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Context, Part

# Why learning itself retired a memory. `forget` knows an earlier wording by the word "edited".
LEFT, EDITED = "it left the file that it came from", "the file that it came from was edited"


class FileFiling(Filing):
    """One for a whole file, so that what is known is loaded once."""

    def __init__(self, ws: Workspace, draft: Input, context: Context, changes: Changes) -> None:
        super().__init__(ws, draft, context, changes)
        self._blank = draft
        self._earlier = Earlier(ws, [Part(r.RecordType.THOUGHT, "", (0, 0))])

    def twin_of(self, part: Part) -> r.Record | None:
        """The record that says the same already, be it current or put aside by the user."""
        self._source, notes = self._blank, list(self._filed.notes)
        record = self._draft(part)
        self._filed.notes[:] = notes
        if isinstance(record, r.Memory):
            same = self._beliefs.same_as(record)
            return None if same is None or same.retired in (LEFT, EDITED) else same
        if (first := self._earlier.repeated_by(record)) or not isinstance(record, r.Decision):
            return first
        closed = store.find(self._ws, r.Decision, text=record.text, state=Not(r.DecisionState.ACTIVE))
        return next(
            (one for one in closed if not learned_files.was_superseded_by_a_file(self._ws.vault, one.uuid)), None
        )

    def file_one(self, part: Part, source: Input) -> Filed:
        self._source = replace(source, actor=r.Actor.USER if part.stated else r.Actor.IMPORT)
        self._filed = Filed([], [], [], [])
        self._file(part, self._earlier)
        return self._filed

    def reload(self) -> None:
        """After records were retired."""
        self._beliefs = Beliefs(self._ws)
        self._earlier = Earlier(self._ws, [Part(r.RecordType.THOUGHT, "", (0, 0))])

    def _remember(self, memory: r.Memory, part: Part) -> None:
        same = self._beliefs.same_as(memory)
        if same and same.is_open:
            super()._remember(memory, part)
        else:
            self._beliefs.add(self._add(self._beliefs.gated(memory, contradicts=part.contradicts), part))

    def _enriched(self, first: r.Record, repeat: r.Record) -> r.Record:
        return first
