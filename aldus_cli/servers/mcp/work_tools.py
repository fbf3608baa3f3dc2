"""Capturing, finding and changing work."""

from typing import Annotated, Any, Literal

from pydantic import Field

from aldus_cli.features.gate.actions import Action
from aldus_cli.model.errors import Refused
from aldus_cli.model.text import excerpt
from aldus_cli.operations.agent import Agent
from aldus_cli.servers.mcp import cards
from aldus_cli.servers.mcp.arguments import Id, Limit, Offset, Reason, Type
from aldus_cli.servers.mcp.calling import Card, Tool, page, tool

_MOST_OF_A_DAY = 30
When = Annotated[str | None, Field(description='In words, such as "friday 3pm"; "none" clears it.')]


@tool("capture", "adds")
def capture(agent: Agent, text: str, kind: Type | None = None) -> Card:
    """File what the user said: things to do, decisions, thoughts and memories. Pass their own words, dates included.

    Aldus finds the type, splits a list and drops duplicates. Give `kind` only if the type is certain.
    """
    receipt = agent.capture(text, kind)
    return Card(cards.receipt(receipt, agent.voice()), receipt)


@tool("search", "reads")
def search(agent: Agent, query: str, limit: Limit = 10, type: Type | None = None, project: str | None = None) -> Card:
    """Find records of any type by their words, the best first."""
    hits = agent.search(query, limit, type=type, project=project)
    lines = [f"[{hit.id}] {hit.type}, {hit.state}: {excerpt(hit.text, 300)}" for hit in hits]
    return Card(lines or ["Nothing that you may see has those words."], {"hits": hits})


@tool("today", "reads")
def today(agent: Agent) -> Card:
    """Today's plan: what to do now, the timeline with meetings, and what is at risk. `list` has the rest."""
    day = agent.today()
    cut = {
        name: value[:_MOST_OF_A_DAY]
        for name, value in day.to_dict().items()
        if name in ("unscheduled", "deferred", "risks")
    }
    return Card(cards.day(day, agent.voice()), day.to_dict() | cut)


@tool("now", "reads")
def now(agent: Agent) -> Card:
    """The one commitment to turn to now, and why."""
    chosen = agent.now()
    return Card([cards.now(chosen, agent.voice())], chosen)


@tool("list", "reads")
def find(
    agent: Agent,
    filter: Annotated[
        list[str] | None, Field(description='Words, "+project", "#tag", "due:friday", "status:risk".')
    ] = None,
    type: Literal["commitment", "thought", "decision"] = "commitment",
    all: Annotated[bool, Field(description="Closed and snoozed ones too.")] = False,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Card:
    """Open commitments, the soonest first; or thoughts, or decisions."""
    found, say = agent.records.find(*filter or (), type=type, all=all), agent.voice()
    return page("records", found, limit, offset, lambda one: cards.record(one, say), "None.")


@tool("show", "reads")
def show(agent: Agent, id: Id) -> Card:
    """One record in full, with its notes and links."""
    found = agent.records.show(id)
    return Card(cards.details(found, agent.voice()), found)


@tool("streams", "reads")
def streams(agent: Agent, limit: Limit = 20, offset: Offset = 0) -> Card:
    """Open work, grouped by project and topic. Each stream names its first commitments."""
    found = [
        {"project": one.project, "topic": one.topic, "total": len(one.commitments), "commitments": one.commitments[:10]}
        for one in agent.planner.streams()
    ]

    def line(stream: dict[str, Any]) -> str:
        name = " › ".join(part for part in (stream["project"], stream["topic"]) if part) or "Other"
        return f"{name} ({stream['total']}): " + "; ".join(
            f"[{c.id}] {excerpt(c.title)}" for c in stream["commitments"]
        )

    return page("streams", found, limit, offset, line, "Nothing is open.")


@tool("complete", "changes")
def complete(agent: Agent, id: Id, reason: Reason = "the user said that it is done") -> Card:
    """Mark a commitment as done. Depending on the user's trust it happens at once, or waits for their approval."""
    return proposed(agent.propose("complete", id, reason=reason))


@tool("edit", "changes")
def edit(
    agent: Agent,
    id: Id,
    reason: Reason = "the user asked for it",
    title: str | None = None,
    deadline: When = None,
    window: When = None,
    minutes: Annotated[int | None, Field(ge=1)] = None,
    importance: Annotated[int | None, Field(ge=1, le=5)] = None,
    project: str | None = None,
    tags: Annotated[list[str] | None, Field(description="Tags to add.")] = None,
) -> Card:
    """Change a commitment, thought or decision. `window` is when the work happens. A new deadline needs approval."""
    fields = {"title": title, "deadline": deadline, "window": window, "minutes": minutes, "importance": importance}
    return proposed(agent.propose("edit", id, reason=reason, **given(**fields, project=project, tags=tags)))


@tool("list_proposals", "reads")
def list_proposals(agent: Agent, all: Annotated[bool, Field(description="Decided ones too.")] = False) -> Card:
    """Your own proposals that wait for the user."""
    found = agent.gate.recent() if all else agent.gate.waiting()
    return Card([*map(cards.action, found)] or ["None."], {"proposals": found})


@tool("withdraw_proposal", "changes")
def withdraw_proposal(agent: Agent, id: Annotated[int, Field(description="The proposal's id.")]) -> Card:
    """Take back a proposal of your own that still waits."""
    return proposed(agent.gate.withdraw(id))


def given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def proposed(action: Action) -> Card:
    if action.status == "failed":
        raise Refused(cards.action(action))
    return Card([cards.action(action)], action)


TOOLS = [one for one in list(globals().values()) if isinstance(one, Tool)]
