"""Memories, the brief, and what waits in the inbox."""

from typing import Annotated, Literal

from fastapi import Query

from aldus_cli.features.capture.inbox import Answered, Waiting
from aldus_cli.features.memory.brief import MAX_CHARACTERS, Brief
from aldus_cli.model.records import Memory
from aldus_cli.servers.http.routing import Anyone, Body, Id, Ids, Owner, Page, Paging, Routes, Terms, Text

routes = Routes()


class NewMemory(Body):
    text: Text
    kind: Text | None = None
    project: Text | None = None
    pin: bool = False
    private: bool = False


class Confirm(Ids):
    keep_both: bool = False
    reason: Text | None = None


class Pin(Ids):
    pinned: bool = True


class Choice(Body):
    choice: Text


@routes("GET", "/memories")
def list_memories(
    caller: Anyone, paged: Paging, terms: Terms, state: str | None = None, kind: str | None = None
) -> Page[Memory]:
    return paged(caller.memories.find(state, *terms, kind=kind))


@routes("POST", "/memories")
def add_memory(caller: Anyone, body: NewMemory) -> Memory:
    return caller.memories.add(**body.model_dump())


@routes("GET", "/memories/{id}/versions")
def memory_versions(caller: Anyone, paged: Paging, id: Id) -> Page[Memory]:
    return paged(caller.memories.history(id))


@routes("POST", "/memories/confirm")
def confirm_memories(aldus: Owner, body: Confirm) -> list[Memory]:
    return aldus.memories.confirm(*body.ids, keep_both=body.keep_both, reason=body.reason)


@routes("POST", "/memories/pin")
def pin_memories(aldus: Owner, body: Pin) -> list[Memory]:
    return aldus.memories.pin(*body.ids, pinned=body.pinned)


@routes("POST", "/memories/{verb}")
def retire_memories(aldus: Owner, verb: Literal["reject", "archive"], body: Ids) -> list[Memory]:
    return (aldus.memories.reject if verb == "reject" else aldus.memories.archive)(*body.ids)


@routes("GET", "/context")
def context(
    caller: Anyone,
    query: str | None = None,
    assistant: bool = False,
    project: str | None = None,
    limit: Annotated[int, Query(ge=1, le=10**6)] = MAX_CHARACTERS,
) -> Brief:
    return caller.context(query, assistant=assistant, project=project, limit=limit)


@routes("GET", "/inbox")
def inbox(aldus: Owner) -> Waiting:
    return aldus.inbox.waiting()


@routes("POST", "/inbox/{id}")
def answer(aldus: Owner, id: Id, body: Choice) -> Answered:
    return aldus.inbox.answer(id, body.choice)
