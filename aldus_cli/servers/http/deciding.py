"""Actions, autonomy, permissions and activity."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.trust import Autonomy, Permission
from aldus_cli.features.records.history import Changeset
from aldus_cli.servers.http.records import Fields
from aldus_cli.servers.http.routing import Anyone, Assistant, Body, Ids, Number, Owner, Page, Paging, Routes, Text

routes = Routes()


class Proposal(Fields):
    type: Text
    ids: list[Number] = Field(max_length=100)
    reason: Text
    key: Text | None = None
    version: int | None = None
    when: Text | None = None


class Ceiling(Body):
    ceiling: int


class Grant(Body):
    granted: bool


class Undo(Body):
    changeset: Number | None = None


@routes("GET", "/actions")
def list_actions(caller: Anyone, paged: Paging, all: bool = False) -> Page[Action]:
    """Those that wait, or with `all` the latest in any status. An assistant sees its own."""
    return paged(caller.gate.recent(paged.enough) if all else caller.gate.waiting())


@routes("POST", "/actions")
def propose(agent: Assistant, body: Proposal) -> Action:
    """It runs or waits, by its risk and the user's trust. A memory takes the `version` that was read."""
    return agent.propose(body.type, *body.ids, **body.model_dump(exclude={"type", "ids"}, exclude_none=True))


@routes("POST", "/actions/forget")
def forget(aldus: Owner, body: Ids) -> Action:
    """It waits for two approvals."""
    return aldus.gate.forget(*body.ids)


@routes("POST", "/actions/purge")
def purge(aldus: Owner) -> Action:
    """It waits for two approvals."""
    return aldus.gate.purge()


@routes("POST", "/actions/{ref}/withdraw")
def withdraw(agent: Assistant, ref: str) -> Action:
    return agent.gate.withdraw(ref)


@routes("POST", "/actions/{ref}/{decision}")
def decide(aldus: Owner, ref: str, decision: Literal["approve", "reject", "revoke"]) -> Action:
    decided: Action = getattr(aldus.gate, decision)(ref)
    return decided


@routes("GET", "/autonomy")
def autonomy(caller: Anyone) -> Autonomy:
    return caller.trust.autonomy()


@routes("PUT", "/autonomy")
def set_ceiling(aldus: Owner, body: Ceiling) -> Autonomy:
    return aldus.trust.set_ceiling(body.ceiling)


@routes("GET", "/permissions")
def permissions(caller: Anyone, paged: Paging) -> Page[Permission]:
    return paged(caller.trust.permissions())


@routes("PUT", "/permissions/{scope}")
def grant(aldus: Owner, scope: str, body: Grant) -> list[Permission]:
    return aldus.trust.grant(scope, granted=body.granted)


@routes("GET", "/activity")
def activity(
    caller: Anyone, paged: Paging, record: Annotated[int | None, Query(ge=1, le=2**53)] = None
) -> Page[Changeset]:
    """Newest first."""
    return paged(caller.history.log(record, limit=paged.enough))


@routes("POST", "/activity/undo")
def undo(aldus: Owner, body: Undo) -> Changeset:
    return aldus.history.undo(body.changeset)


@routes("POST", "/activity/redo")
def redo(aldus: Owner) -> Changeset:
    return aldus.history.redo()
