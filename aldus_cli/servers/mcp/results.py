"""What every tool shares: opening the vault as the assistant, and turning a result or an error into the protocol's.

A card is a result as a few lines for an assistant to read. The user's text never starts a line of its own.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from aldus_cli import settings
from aldus_cli.app import Aldus
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.planner.results import Day, Now, Week
from aldus_cli.features.records.records import Details
from aldus_cli.model.errors import AldusError, KeyMissing, VaultLocked
from aldus_cli.model.operations import Assistant, Operation
from aldus_cli.model.records import Memory, Record
from aldus_cli.model.results import plain
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice
from aldus_cli.wording import days, events, records
from aldus_cli.wording.records import in_full, in_short
from aldus_cli.wording.steps import titled

_LONGEST, _LONGEST_IN_FULL, _MOST_LISTED = 300, 4000, 10
_MOST_STEPS = 50
_STANDINGS = {"waiting": "Waits for the user's approval", "done": "Done", "revoked": "Withdrawn"}

_WHEN_LOCKED = "Ask the user to unlock it, then call again. `aldus doctor`, in their terminal, says what is wrong."


def record(one: Record, say: Voice) -> str:
    facts = [in_short(one, say), *([one.kind, f"version {one.version}"] if isinstance(one, Memory) and one.id else [])]
    about = "; ".join(filter(None, facts))
    head = f"[{one.id or '-'}] {one.type}: {excerpt(titled(one), _LONGEST)}"
    return f"{head} ({excerpt(about, _LONGEST)})" if about else head


def details(found: Details, say: Voice) -> Iterator[str]:
    one = found.record
    yield f"[{one.id}] {one.type}: {excerpt(one.text, _LONGEST_IN_FULL)}"
    yield from (f"{label}: {excerpt(value, _LONGEST)}" for label, value in in_full(found, say))
    yield from [f"Version: {one.version}"] if isinstance(one, Memory) else []
    yield from (f"Step of {step.parent}: {record(step, say)}" for step in found.steps[:_MOST_STEPS])
    yield from (f"Note, {say.when(note.at)}: {excerpt(note.text, _LONGEST)}" for note in found.notes[-_MOST_LISTED:])


def receipt(filed: Receipt, say: Voice) -> list[str]:
    new = (*filed.commitments, *filed.thoughts, *filed.decisions, *filed.memories)
    lines = [f"Filed {record(one, say)}" for one in new] + [
        f"Already there: {record(one, say)}" for one in filed.duplicates
    ]
    lines += ["A memory waits for the user to confirm it."] * any(one.state == "candidate" for one in filed.memories)
    lines += [f"The user will be asked: {excerpt(question.text, _LONGEST)}" for question in filed.questions]
    return [*lines, *filed.notes] or ["Noted. There is no need to capture it again."]


def now(chosen: Now, say: Voice) -> str:
    return f"Now: {record(chosen.commitment, say)}. Why: {chosen.reason}" if chosen.commitment else chosen.reason


def day(plan: Day, say: Voice) -> Iterator[str]:
    is_today = plan.date == say.today
    load = f"{say.roughly(plan.planned_minutes)} planned of {say.roughly(plan.capacity_minutes)}"
    yield f"{say.when(plan.at if is_today else plan.date)}: {load}"
    yield from (f"No room: {record(one.commitment, say)}: {one.reason}" for one in plan.ways_out[:_MOST_LISTED])
    yield from [now(plan.now, say)] if is_today else []
    for entry in plan.timeline:
        what = (
            record(entry.commitment, say)
            if entry.commitment
            else f"meeting: {_meeting(entry.event) if entry.event else ''}"
        )
        yield f"{entry.start:%H:%M}-{entry.end:%H:%M} {what}"
        yield from (f"  To raise there: {record(point, say)}" for point in entry.to_raise)
    yield from (f"{one.start:%H:%M}-{one.end:%H:%M} kept free: {one.kind}" for one in plan.breaks)
    yield from (f"Done: {record(one, say)}" for one in plan.done[:_MOST_LISTED])
    yield from (
        f"Any time {'today' if is_today else 'that day'}: {record(one, say)}" for one in plan.anytime[:_MOST_LISTED]
    )
    yield from (f"At risk: {record(risk.commitment, say)}: {risk.reason}" for risk in plan.risks[:_MOST_LISTED])
    yield f"{len(plan.risks)} at risk; {len(plan.unscheduled)} with no slot {'today' if is_today else 'that day'}."


def week(ahead: Week, say: Voice) -> Iterator[str]:
    for one in ahead.days:
        yield f"{say.day(one.date)}: {records.load(one, say)}"
        for item in islice(days.items(one, say), _MOST_STEPS):
            its_id = f"[{item.commitment.id}] " if item.commitment and item.commitment.id else ""
            yield f"  {item.lead or 'any time'}: {its_id}{excerpt(item.title, _LONGEST)}"
    yield from (f"At risk: {record(risk.commitment, say)}: {risk.reason}" for risk in ahead.risks[:_MOST_LISTED])


def _meeting(event: Event) -> str:
    return " · ".join(filter(None, (excerpt(event.title), events.in_short(event))))


def action(one: Action) -> str:
    standing = _STANDINGS.get(one.status, one.status.capitalize())
    return f"{standing}: {one.summary} (proposal {one.ref}, {one.risk} risk){f'. {one.error}' if one.error else ''}"


class Card(NamedTuple):
    lines: Iterable[str]
    content: Any  # a result, or a mapping of them


Body = Callable[..., Card]


class Opener:
    """Opens the vault for one call, so that a lock, a new key or a new setting takes hold."""

    def __init__(self) -> None:
        # Once there has been a vault, a missing one has been moved or unmounted, and must not be made anew.
        self._has_seen_one = False
        with suppress(AldusError):
            self._has_seen_one = Aldus.key_store_in(settings.load()) is not None

    def __call__(self) -> Aldus:
        aldus = Aldus.open(create=not self._has_seen_one)
        self._has_seen_one = True
        return aldus


def served(name: str, body: Body, opened: Opener) -> Callable[..., CallToolResult]:
    """The body takes the `Agent` and then the tool's own arguments. Its docstring is the tool's description."""

    def function(caller: Context[None, Any], **arguments: Any) -> CallToolResult:
        return _call(body, opened, _client(caller), arguments)

    own = [*inspect.signature(body).parameters.values()][1:]
    first = inspect.Parameter("caller", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Context)
    function.__signature__ = inspect.Signature([first, *own])  # type: ignore[attr-defined]
    function.__annotations__ = {one.name: one.annotation for one in (first, *own)}
    function.__name__, function.__doc__ = name, inspect.getdoc(body)
    return function


def hints(operation: Operation) -> ToolAnnotations:
    reads = bool(operation.route and operation.route.address.startswith("GET"))
    changes = bool(operation.action) or operation.assistant is Assistant.VIEW_ONLY
    return ToolAnnotations(read_only_hint=reads, destructive_hint=changes, open_world_hint=False)


def page(name: str, found: Sequence[Any], limit: int, offset: int, line: Callable[[Any], str], empty: str) -> Card:
    shown, rest = found[offset : offset + limit], max(len(found) - offset - limit, 0)
    lines = [*map(line, shown), *([f"{rest} more from offset {offset + limit}."] if rest else [])]
    return Card(lines or [empty], {name: shown, "total": len(found)})


def _call(body: Body, opened: Opener, client: str, arguments: dict[str, Any]) -> CallToolResult:
    try:
        with opened() as aldus:
            card = body(aldus.acting_as("assistant", client), **arguments)
            text = "\n".join(card.lines)
    except KeyMissing as error:
        raise ToolError(f"The vault's key is missing. {error} The user has to do that in their terminal.") from None
    except VaultLocked as error:
        raise ToolError(f"The vault is locked. {error} {_WHEN_LOCKED}") from None
    except AldusError as error:
        raise ToolError(str(error)) from None
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=plain(card.content))


def _client(caller: Context[None, Any]) -> str:
    known = caller.session.client_params
    return (known and known.client_info.name) or "an MCP client"
