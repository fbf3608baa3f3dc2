"""Changing a record's type, and what that teaches the reader.

The record keeps its id, and its words are read again as the new type.
"""

from dataclasses import replace

from aldus_cli.features.capture import drafts
from aldus_cli.features.records import memory_gate
from aldus_cli.model import records as r
from aldus_cli.model.errors import NotFound, Refused
from aldus_cli.store import corrections, inputs, links, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.corrections import Learned
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text import reader
from aldus_cli.text.reading import Context


def refile(ws: Workspace, changes: Changes, record: r.Record, kind: r.RecordType) -> r.Record:
    if isinstance(record, r.Question):
        raise Refused(f"{record.id} is a question. Answer it: aldus answer {record.id} CHOICE")
    source, quote = inputs.behind(ws, record)
    quote = quote or record.text
    context = Context(source.at, ws.settings.conventions, literal=source.literal)
    if kind != record.type:
        as_filed = reader.read_as_one(quote, context._replace(stated_type=record.type))
        # A title that the user has edited since is theirs to keep.
        words = quote if as_filed.text == record.text else record.text
        part = reader.read_as_one(words, context._replace(stated_type=kind))
        new = drafts.record_of(ws, part, replace(source, text=words, actor=r.Actor.USER))
        if isinstance(new, r.Memory):
            new = memory_gate.Beliefs(ws).gated(replace(new, project=record.project))
        _retype(ws, changes, record, new, words)
    if not source.literal:
        corrections.put(changes, record.uuid, quote, reader.own_type(quote, context), kind)
    changes.about(record.uuid)
    return records.get(ws, record.id or 0)


def _retype(ws: Workspace, changes: Changes, old: r.Record, new: r.Record, quote: str) -> None:
    stop_timer(ws, changes, old.uuid)
    records.rewrite(changes, old, new)
    links.withdraw_proposals(ws, changes, old)
    if isinstance(new, r.Decision):
        links.add(changes, records.add_beside(changes, drafts.memory_of(new, quote), old), r.LinkKind.CAME_FROM, old)


class Corrections(Feature):
    def find(self) -> list[Learned]:
        return corrections.current(self._ws)

    def drop(self, *ids: int) -> list[Learned]:
        """The records stay as they were refiled."""
        with self._ws.change("dropped what was learned from") as changes:
            known = {learned.id: learned for learned in self.find()}
            for number in dict.fromkeys(ids):
                if number not in known:
                    raise NotFound(f"Nothing was learned from {number}. `aldus learned` lists what was.")
                corrections.drop(changes, number)
            return [known[number] for number in dict.fromkeys(ids)]
