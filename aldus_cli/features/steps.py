"""A commitment's steps: adding several at once, ordering them and reading them."""

from collections.abc import Sequence
from dataclasses import replace

from aldus_cli.features.commitments import nesting
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment, RecordType
from aldus_cli.model.text import checked
from aldus_cli.store import evidence, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.inputs import Input
from aldus_cli.store.workspace import Feature, Workspace

_MOST_AT_ONCE = 200


def add_step(ws: Workspace, changes: Changes, whole: Commitment, words: str, *, literal: bool = False) -> Commitment:
    """Its length, dates, project and tags are read from the words, as in a capture."""
    from aldus_cli.features.capture import capture, drafts
    from aldus_cli.text import reader, reading

    words = checked(words, "A step").strip()
    source = Input(words, changes.now, changes.actor, RecordType.COMMITMENT, private=whole.private)
    part = reading.whole(words, RecordType.COMMITMENT)
    read = drafts.record_of(ws, part if literal else reader.read_as_one(words, capture.context_of(ws, source)), source)
    assert isinstance(read, Commitment)
    nesting.check_step(replace(read, parent=whole.id))
    for earlier in records.open_commitments(ws, parent=whole.uuid):
        if earlier.title.casefold() == read.title.casefold() and not (earlier.private and ws.is_veiled):
            ws.prompts.notice(ws.voice()("{id} is that step already.", id=earlier.id))
            return earlier
    kept = evidence.keep_words(changes, words, private=whole.private, stated=RecordType.COMMITMENT)
    project = projects.ensure(changes, read.project).uuid if read.project else None
    step = records.add(changes, read, source=kept, project=project)
    evidence.cite(changes, step, kept, "source", words)
    nesting.put_under(ws, changes, step, whole.id)
    return records.fresh(ws, [step])[0]


class Steps(Feature):
    def find(self, id: int) -> list[Commitment]:
        """A commitment, then its steps in order, each before its own. Closed ones are among them."""
        with self._ws.vault.snapshot():
            return nesting.tree(self._ws, records.get_all(self._ws, [id], Commitment)[0])

    def add(self, id: int, *, steps: Sequence[str], literal: bool = False) -> list[Commitment]:
        """Add steps after those that it has, each read as a capture unless `literal`. Returns as `find` does."""
        if isinstance(steps, str) or not 0 < len(steps) <= _MOST_AT_ONCE:
            raise InvalidInput(f"Give a list of 1 to {_MOST_AT_ONCE} steps.")
        with self._ws.change("added steps") as changes:
            whole = nesting.check_parent(self._ws, id)
            for words in steps:
                changes.about(add_step(self._ws, changes, whole, words, literal=literal).uuid)
            return self.find(id)

    def order(self, id: int, *, first: Sequence[int]) -> list[Commitment]:
        """Put these steps first, in this order. Returns as `find` does."""
        with self._ws.change("reordered") as changes:
            nesting.reorder(self._ws, changes, records.get_all(self._ws, [id], Commitment)[0], first)
            return self.find(id)

    def ready_to_finish(self, closed: Sequence[Commitment]) -> list[Commitment]:
        """The open commitments whose last steps these were."""
        return nesting.ready_to_finish(self._ws, closed)
