"""A dry run through a model, by which its reading can be scored."""

from dataclasses import replace

from aldus_cli.features.capture.filing import Filing
from aldus_cli.features.capture.inputs import Input
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.capture.service import context_of
from aldus_cli.features.llm import reading
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.model.records import Actor, RecordType
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import reader


def preview(ws: Workspace, text: str) -> Receipt:
    source, gateway = Input(text, ws.now(), Actor.USER), Gateway(ws)
    context = context_of(ws, source)
    memories = [part.span for part in reader.read(text, context).parts if part.type == RecordType.MEMORY]
    hidden = [] if gateway.policy.shows_memories else memories
    found = reading.read(ws, gateway, source, context, hidden=hidden, purpose="preview").reading
    return Filing(ws, replace(source, actor=Actor.MODEL), context, None).file(found).receipt(None, found)
