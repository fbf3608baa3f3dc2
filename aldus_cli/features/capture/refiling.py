"""Changing a record's type. It keeps its id, and its words are read again as the new type."""

from dataclasses import replace

from aldus_cli.features.capture import drafting, inputs
from aldus_cli.features.records import beliefs, links, store
from aldus_cli.model import records as r
from aldus_cli.model.errors import Refused
from aldus_cli.store import corrections
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import stop_timer
from aldus_cli.store.workspace import Workspace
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
        new = drafting.record_of(ws, part, replace(source, text=words, actor=r.Actor.USER))
        if isinstance(new, r.Memory):
            new = beliefs.Beliefs(ws).gated(replace(new, project=record.project))
        _retype(ws, changes, record, new, words)
    if not source.literal:
        corrections.put(changes, record.uuid, quote, reader.own_type(quote, context), kind)
    changes.about(record.uuid)
    return store.get(ws, record.id or 0)


def _retype(ws: Workspace, changes: Changes, old: r.Record, new: r.Record, quote: str) -> None:
    stop_timer(ws, changes, old.uuid)
    store.rewrite(changes, old, new)
    links.withdraw_proposals(ws, changes, old)
    if isinstance(new, r.Decision):
        links.add(changes, store.add_beside(changes, drafting.memory_of(new, quote), old), r.LinkKind.CAME_FROM, old)
