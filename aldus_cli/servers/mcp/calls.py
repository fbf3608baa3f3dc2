"""What every tool shares: opening the vault as the assistant, and turning a result or an error into the protocol's."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from aldus_cli.app import Aldus
from aldus_cli.model.errors import AldusError, KeyMissing, VaultLocked
from aldus_cli.model.operations import Assistant, Operation
from aldus_cli.model.results import plain

_WHEN_LOCKED = "Ask the user to unlock it, then call again. `aldus doctor`, in their terminal, says what is wrong."


class Card(NamedTuple):
    lines: Iterable[str]
    content: Any  # a result, or a mapping of them


Body = Callable[..., Card]


def served(name: str, body: Body) -> Callable[..., CallToolResult]:
    """The body takes the `Agent` and then the tool's own arguments. Its docstring is the tool's description."""

    def function(caller: Context[None, Any], **arguments: Any) -> CallToolResult:
        return _call(body, _client(caller), arguments)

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


def _call(body: Body, client: str, arguments: dict[str, Any]) -> CallToolResult:
    """The vault is open only for the call, so that a lock, a new key or a new setting takes hold."""
    try:
        with Aldus.open() as aldus:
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
