"""The arguments and the answer of each tool.

A tool that is declared with a description is made from its operation. The others are worded here, since a model uses a
tool better when it has few arguments, each explained.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

from pydantic import Field

from aldus_cli.features.gate.actions import Action
from aldus_cli.features.people.profile import Profile
from aldus_cli.features.planner.results import Day, Now
from aldus_cli.features.records.records import Details
from aldus_cli.features.records.references import Among
from aldus_cli.features.records.timesheet import Grouping
from aldus_cli.model.edits import within
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.fields import TIMES, Reach
from aldus_cli.model.fields import Type as FieldType
from aldus_cli.model.operations import FILTERED, Call, Operation, Tool
from aldus_cli.model.records import Memory, MemoryKind, Record
from aldus_cli.model.results import plain
from aldus_cli.model.text import excerpt
from aldus_cli.operations.agent import Agent
from aldus_cli.operations.calls import perform
from aldus_cli.servers.arguments import Argument, arguments_of, details_of
from aldus_cli.servers.mcp import results
from aldus_cli.servers.mcp.results import Body, Card, page
from aldus_cli.text.voice import Voice
from aldus_cli.wording import people

Id = Annotated[int, Field(description="A record's id.", ge=1, lt=2**62)]
Named = Annotated[Id | str, Field(description="A record's id, or words from its title that name only it.")]
Where = Annotated[list[str] | None, Field(description="In place of an id: all that `list` gives for this filter.")]
Limit = Annotated[int, Field(ge=1, le=200)]
Offset = Annotated[int, Field(ge=0)]
Reason = Annotated[str, Field(description="Why, in a sentence. The user reads it.")]
Version = Annotated[int, Field(description="The memory's version as you read it. A stale one is refused.")]
Type = Literal["commitment", "thought", "decision", "memory"]
Kind = Literal["task", "appointment", "reminder", "wait", "away"]
When = Annotated[str | None, Field(description='In words, such as "friday 3pm"; "none" clears it.')]
Tags = Annotated[list[str] | None, Field(description="Tags to add.")]
_FIELD_TYPES: dict[FieldType, Any] = {
    FieldType.MINUTES: Annotated[int | None, Field(ge=1)],
    FieldType.IMPORTANCE: Annotated[int | None, Field(ge=1, le=5)],
    FieldType.TAGS: Tags,
}

_MOST_OF_A_DAY = 30
_OF_A_DAY = ("timeline", "anytime", "overflow", "due")  # the tool `day` has these in full
_WORDED: dict[str, Body] = {}


def body_of(operation: Operation, tool: Tool) -> Body:
    if tool.description is None:
        return _WORDED[tool.name]

    def body(agent: Agent, **given: Any) -> Card:
        if operation.action:
            return _propose(agent, operation.action.name, **given)
        given |= {"id": _number(agent, given["id"], "any")} if "id" in given else {}
        result = perform(agent, Call(operation.name, given))
        return Card(_lines(result, agent.voice()), {"items": result} if isinstance(result, list) else result)

    reason = Argument("reason", Reason, tool.reason or Parameter.empty)
    taken = [*_targets(operation.action.name if operation.action else ""), reason, *details_of(operation)]
    body.__doc__ = tool.description
    own = (one._replace(kind=Named) if one.name == "id" else one for one in arguments_of(operation))
    return _taking(taken if operation.action else own)(body)


def _targets(action: str) -> list[Argument]:
    if action in FILTERED:
        return [Argument("id", Named | None, None), Argument("where", Where, None)]
    return [Argument("id", Named, Parameter.empty)]


def _propose(agent: Agent, action: str, /, id: int | str | None, **given: Any) -> Card:
    if id is None and not given.get("where"):
        raise InvalidInput("Give an id, words from a title as the id, or a filter as where.")
    ids = [] if id is None else [_number(agent, id, "current" if action == "edit" else "open")]
    return _proposed(agent.propose(action, *ids, **_given(**given)))


def _number(agent: Agent, id: int | str, among: Among) -> int:
    if isinstance(id, str) and not (id.isascii() and id.isdigit() and len(id) < 19):
        return agent.records.named(id, among=among).id or 0
    return int(id)


def _taking(arguments: Iterable[Argument]) -> Callable[[Body], Body]:
    def declare(body: Body) -> Body:
        own = (
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                annotation=kind,
                default=default,
            )
            for name, kind, default in arguments
        )
        body.__signature__ = Signature([Parameter("agent", Parameter.POSITIONAL_ONLY), *own])  # type: ignore[attr-defined]
        return body

    return declare


def _lines(result: Any, say: Voice) -> Iterable[str]:
    match result:
        case list():
            return [line for one in result for line in _lines(one, say)] or ["None."]
        case Record():
            return [results.record(result, say)]
        case Details():
            return results.details(result, say)
        case Profile():
            lines = [" · ".join([result.name, *people.facts(result, say)])]
            if meeting := result.next_meeting:
                lines.append(f"Next meeting: {say.when(meeting.start)}, {excerpt(meeting.title, 300)}")
            return lines + [
                line for title, its in people.sections(result, say) for line in (f"{title}:", *_lines([*its], say))
            ]
        case Now():
            return [results.now(result, say)]
    return [json.dumps(plain(result), ensure_ascii=False)]


def _worded(name: str) -> Callable[[Body], Body]:
    return lambda body: _WORDED.setdefault(name, body)


@_worded("capture")
def capture(agent: Agent, text: str, kind: Literal[Type, Kind] | None = None) -> Card:
    """File what the user said: things to do, decisions, thoughts and memories. Pass their own words, dates included.

    Aldus finds the type, splits a list and drops duplicates. Give `kind` only if the type is certain.
    An appointment or away needs a time, a reminder takes no time, and a wait is someone else's work.
    """
    receipt = agent.capture(text, kind)
    return Card(results.receipt(receipt, agent.voice()), receipt)


@_worded("search")
def search(agent: Agent, query: str, limit: Limit = 10, type: Type | None = None, project: str | None = None) -> Card:
    """Find records of any type by their words, the best first."""
    hits = agent.search(query, limit, type=type, project=project)
    lines = [f"[{hit.id}] {hit.type}, {hit.state}: {excerpt(hit.text, 300)}" for hit in hits]
    return Card(lines or ["Nothing that you may see has those words."], {"hits": hits})


@_worded("time_worked")
def time_worked(
    agent: Agent,
    filter: Annotated[list[str] | None, Field(description='Words, "+project", "#tag", "on:last month".')] = None,
    by: Grouping = "commitment",
) -> Card:
    """Total the time that the user worked, on open and closed commitments."""
    report = agent.timesheet.report(*filter or (), by=by)
    lines = [f"{row.hours:.2f} h: {excerpt(str(row.title or row.day or row.project or '-'))}" for row in report.totals]
    totals = {name: value for name, value in report.to_dict().items() if name != "entries"}
    return Card([f"{report.total_hours:.2f} hours in all.", *lines], totals)


@_worded("today")
def today(agent: Agent) -> Card:
    """Today's plan: what to do now, the timeline with meetings, and what is at risk. `list` has the rest."""
    return _day(agent, agent.today())


@_worded("day")
def any_day(agent: Agent, when: Annotated[str, Field(description='In words, such as "friday".')]) -> Card:
    """Another day's plan, as it will be if the days before it go to plan."""
    return _day(agent, agent.planner.day(when))


@_worded("week")
def week(agent: Agent, when: Annotated[str | None, Field(description='Such as "next week".')] = None) -> Card:
    """Seven days, from today unless given: how full each is, and what is on it."""
    ahead = agent.planner.week(when=when)
    loads = [{name: value for name, value in one.to_dict().items() if name not in _OF_A_DAY} for one in ahead.days]
    return Card(results.week(ahead, agent.voice()), {"days": loads, "risks": ahead.risks[:_MOST_OF_A_DAY]})


def _day(agent: Agent, day: Day) -> Card:
    cut = {
        name: value[:_MOST_OF_A_DAY]
        for name, value in day.to_dict().items()
        if name in ("unscheduled", "deferred", "risks", "overflow", "ways_out")
    }
    return Card(results.day(day, agent.voice()), day.to_dict() | cut)


@_worded("list")
def list_records(
    agent: Agent,
    filter: Annotated[
        list[str] | None, Field(description='Words, "+project", "#tag", "due:friday", "status:risk", "person:Ana".')
    ] = None,
    type: Literal["commitment", "thought", "decision"] = "commitment",
    all: Annotated[bool, Field(description="Closed and snoozed ones too.")] = False,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Card:
    """Open commitments, the soonest first; or thoughts, or decisions."""
    found, say = agent.records.find(*filter or (), type=type, all=all), agent.voice()
    return page("records", found, limit, offset, lambda one: results.record(one, say), "None.")


@_worded("streams")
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


def _edit_fields() -> Iterator[Argument]:
    for name, one in within(Reach.TOOL).items():
        yield Argument(
            name, When if one.type in TIMES else _FIELD_TYPES.get(one.type, one.json_annotation | None), None
        )


@_worded("edit")
@_taking([*_targets("edit"), Argument("reason", Reason, "the user asked for it"), *_edit_fields()])
def edit(agent: Agent, **fields: Any) -> Card:
    """Change a commitment, thought or decision. `window` is when the work happens. A new deadline needs approval."""
    return _propose(agent, "edit", **fields)


@_worded("list_proposals")
def list_proposals(agent: Agent, all: Annotated[bool, Field(description="Decided ones too.")] = False) -> Card:
    """Your own proposals that wait for the user."""
    found = agent.gate.recent() if all else agent.gate.waiting()
    return Card([*map(results.action, found)] or ["None."], {"proposals": found})


@_worded("withdraw_proposal")
def withdraw_proposal(agent: Agent, id: Annotated[int, Field(description="The proposal's id.")]) -> Card:
    """Take back a proposal of your own that still waits."""
    return _proposed(agent.gate.withdraw(id))


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _proposed(action: Action) -> Card:
    if action.status == "failed":
        raise Refused(results.action(action))
    return Card([results.action(action)], action)


@_worded("context")
def context(
    agent: Agent,
    query: Annotated[str | None, Field(description="A few words about the task at hand.")] = None,
    project: str | None = None,
) -> Card:
    """A brief on the user: what they prefer, have decided and have open. Call it at the start of a task."""
    brief = agent.context(query or None, project=project)
    return Card([brief.text], brief)


@_worded("list_memories")
def list_memories(
    agent: Agent,
    state: Literal["active", "candidate", "superseded", "archived", "all"] = "active",
    kind: MemoryKind | None = None,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Card:
    """The user's memories, the pinned and most valuable first. It needs the scope memory.read."""
    found, say = agent.memories.find(state, kind=kind), agent.voice()
    return page("memories", found, limit, offset, lambda one: results.record(one, say), "None.")


@_worded("get_memory")
def get_memory(agent: Agent, id: Id) -> Card:
    """One memory, with its evidence and the version that a change to it needs. It needs the scope memory.read."""
    agent.memories.history(id)
    found = agent.records.show(id)
    return Card(results.details(found, agent.voice()), found)


@_worded("add_memory")
def add_memory(agent: Agent, text: str, kind: MemoryKind | None = None, project: str | None = None) -> Card:
    """Remember one lasting thing that the user stated, as a whole sentence. It usually waits for them to confirm it."""
    memory = agent.memories.add(text, kind=kind, project=project)
    waits = ["It waits for the user to confirm it."] if memory.state == "candidate" and memory.id else []
    return Card(
        [results.record(memory, agent.voice()) if memory.id else "Noted. There is no need to add it again.", *waits],
        memory,
    )


@_worded("update_memory")
def update_memory(
    agent: Agent,
    id: Id,
    version: Version,
    reason: Reason,
    text: Annotated[str | None, Field(description="A better wording of the same thing.")] = None,
    kind: MemoryKind | None = None,
    project: str | None = None,
    tags: Tags = None,
) -> Card:
    """Propose to reword a memory, or to change its kind, project or tags."""
    fields = _given(title=text, kind=kind and kind.value, project=project, tags=tags)
    return _proposed(agent.propose("edit", _memory(agent, id), reason=reason, version=version, **fields))


@_worded("supersede_memory")
def supersede_memory(agent: Agent, id: Id, version: Version, text: str, reason: Reason) -> Card:
    """Propose to replace a memory that is no longer true with what is true now. The old one is kept as history."""
    return _proposed(agent.propose("supersede_memory", _memory(agent, id), reason=reason, version=version, title=text))


@_worded("archive_memory")
def archive_memory(agent: Agent, id: Id, version: Version, reason: Reason) -> Card:
    """Propose to retire a memory that no longer applies. It is not erased."""
    return _proposed(agent.propose("archive_memory", _memory(agent, id), reason=reason, version=version))


def _memory(agent: Agent, number: int) -> int:
    if not isinstance(record := agent.records.get(number), Memory):
        raise Refused(f"{number} is a {record.type}, not a memory.")
    return number
