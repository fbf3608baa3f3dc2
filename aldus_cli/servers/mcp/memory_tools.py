"""Reading and changing memories."""

from typing import Annotated, Literal

from pydantic import Field

from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Memory, MemoryKind
from aldus_cli.operations.agent import Agent
from aldus_cli.servers.mcp import cards
from aldus_cli.servers.mcp.arguments import Id, Limit, Offset, Reason, Version
from aldus_cli.servers.mcp.calling import Card, Tool, page, tool
from aldus_cli.servers.mcp.work_tools import given, proposed


@tool("context", "reads")
def context(
    agent: Agent,
    query: Annotated[str | None, Field(description="A few words about the task at hand.")] = None,
    project: str | None = None,
) -> Card:
    """A brief on the user: what they prefer, have decided and have open. Call it at the start of a task."""
    brief = agent.context(query or None, project=project)
    return Card([brief.text], brief)


@tool("list_memories", "reads")
def list_memories(
    agent: Agent,
    state: Literal["active", "candidate", "superseded", "archived", "all"] = "active",
    kind: MemoryKind | None = None,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Card:
    """The user's memories, the pinned and most valuable first. It needs the scope memory.read."""
    found, say = agent.memories.find(state, kind=kind), agent.voice()
    return page("memories", found, limit, offset, lambda one: cards.record(one, say), "None.")


@tool("get_memory", "reads")
def get_memory(agent: Agent, id: Id) -> Card:
    """One memory, with its evidence and the version that a change to it needs. It needs the scope memory.read."""
    agent.memories.history(id)
    found = agent.records.show(id)
    return Card(cards.details(found, agent.voice()), found)


@tool("add_memory", "adds")
def add_memory(agent: Agent, text: str, kind: MemoryKind | None = None, project: str | None = None) -> Card:
    """Remember one lasting thing that the user stated, as a whole sentence. It usually waits for them to confirm it."""
    memory = agent.memories.add(text, kind=kind, project=project)
    waits = ["It waits for the user to confirm it."] if memory.state == "candidate" and memory.id else []
    return Card(
        [cards.record(memory, agent.voice()) if memory.id else "Noted. There is no need to add it again.", *waits],
        memory,
    )


@tool("update_memory", "changes")
def update_memory(
    agent: Agent,
    id: Id,
    version: Version,
    reason: Reason,
    text: Annotated[str | None, Field(description="A better wording of the same thing.")] = None,
    kind: MemoryKind | None = None,
    project: str | None = None,
    tags: Annotated[list[str] | None, Field(description="Tags to add.")] = None,
) -> Card:
    """Propose to reword a memory, or to change its kind, project or tags."""
    fields = given(title=text, kind=kind and kind.value, project=project, tags=tags)
    return proposed(agent.propose("edit", _memory(agent, id), reason=reason, version=version, **fields))


@tool("supersede_memory", "changes")
def supersede_memory(agent: Agent, id: Id, version: Version, text: str, reason: Reason) -> Card:
    """Propose to replace a memory that is no longer true with what is true now. The old one is kept as history."""
    return proposed(agent.propose("supersede_memory", _memory(agent, id), reason=reason, version=version, title=text))


@tool("archive_memory", "changes")
def archive_memory(agent: Agent, id: Id, version: Version, reason: Reason) -> Card:
    """Propose to retire a memory that no longer applies. It is not erased."""
    return proposed(agent.propose("archive_memory", _memory(agent, id), reason=reason, version=version))


def _memory(agent: Agent, number: int) -> int:
    if not isinstance(record := agent.records.get(number), Memory):
        raise Refused(f"{number} is a {record.type}, not a memory.")
    return number


TOOLS = [one for one in list(globals().values()) if isinstance(one, Tool)]
