"""Inputs, their enrichment, search and the export."""

from typing import Annotated

from fastapi import Header

from aldus_cli.app import Aldus
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.capture.typed import Typed
from aldus_cli.features.formats.json_export import Export
from aldus_cli.features.llm.answering import Reply
from aldus_cli.features.llm.jobs import Enriched
from aldus_cli.features.llm.redacting import Redaction
from aldus_cli.features.llm.service import ModelStatus
from aldus_cli.features.search.hits import Hit
from aldus_cli.servers.http.routing import Anyone, Body, Id, Owner, Page, Paging, Routes, Terms, Text

routes = Routes()


class Capture(Body):
    text: Text
    kind: Text | None = None
    literal: bool = False
    dry_run: bool = False
    private: bool = False


class Enrich(Body):
    earlier: bool = False
    retry: bool = False


class Ask(Body):
    question: Text
    private: bool = False
    offline: bool = False


class Redact(Body):
    text: Text
    level: int | None = None


@routes("POST", "/inputs")
def capture(
    caller: Anyone, body: Capture, idempotency_key: Annotated[str | None, Header(max_length=200)] = None
) -> Receipt:
    """File what a text says. Sent again with the same key, it files nothing and returns the same records."""
    receipt = caller.capture(**body.model_dump(), key=idempotency_key)
    if isinstance(caller, Aldus) and not body.dry_run:
        caller.enrich_in_background()
    return receipt


@routes("GET", "/inputs")
def list_inputs(aldus: Owner, paged: Paging) -> Page[Typed]:
    """As they were typed, newest first."""
    return paged(aldus.inputs.find(limit=paged.enough))


@routes("GET", "/inputs/{id}")
def get_input(aldus: Owner, id: Id) -> Typed:
    return aldus.inputs.get(id)


@routes("GET", "/enrichment")
def model_status(aldus: Owner) -> ModelStatus:
    return aldus.models.status()


@routes("POST", "/enrichment")
def enrich(aldus: Owner, body: Enrich) -> Enriched:
    """Have the model read what waits for it, and answer when it has."""
    return aldus.models.enrich(**body.model_dump())


@routes("POST", "/ask")
def ask(aldus: Owner, body: Ask) -> Reply:
    return aldus.ask(**body.model_dump())


@routes("POST", "/redact")
def redact(aldus: Owner, body: Redact) -> Redaction:
    return aldus.redact(**body.model_dump())


@routes("GET", "/search")
def search(
    caller: Anyone,
    paged: Paging,
    query: str,
    type: str | None = None,
    project: str | None = None,
    first: str | None = None,
    last: str | None = None,
) -> Page[Hit]:
    """The best first."""
    return paged(caller.search(query, paged.enough, type=type, project=project, first=first, last=last))


@routes("GET", "/export")
def export(aldus: Owner, terms: Terms, type: str | None = None) -> Export:
    """Everything, or what a filter leaves."""
    return aldus.export(*terms, type=type)
