"""docs/library.md, from the declared operations and the signatures of their methods."""

import inspect
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from types import UnionType
from typing import Any, Union, get_args, get_origin

from aldus_cli import Aldus, Client
from aldus_cli.features.capture.sealed_captures import Sealer
from aldus_cli.features.search.semantic import Semantic
from aldus_cli.installation import Installation
from aldus_cli.model.operations import OPERATIONS, Assistant, Operation
from aldus_cli.operations.calls import function_of, signature
from aldus_cli.store.keys.management import Keys

HEADING = """# The library

These are the methods of `Aldus`, with the HTTP route and the MCP tools of each. `Client` has those with a route.
[Scripts and the library](scripting.md#python) has an example, and [Assistants](assistants.md#limits) says what
an assistant may see. `make generated` writes this page.
"""
_OPENING = ("open", "close", "acting_as", "sealer", "keys", "installation")
_UNDECLARED = {
    "aldus.searching.semantic": (Semantic, "status turn_on turn_off"),
    "Aldus.sealer()": (Sealer, "capture"),
    "Aldus.keys()": (
        Keys,
        "status move change_passphrase rotate recovery_code prove_code set_recovery_passphrase "
        "has_recovery_passphrase is_recovery_passphrase recover",
    ),
    "Aldus.installation()": (Installation, "config configure doctor restore cron_status install_cron remove_cron"),
}
# The manual has these as `today` and `now`.
_UNLISTED = ("planner.today", "planner.now")
_FOR_ASSISTANTS = {
    Assistant.ALL: "An assistant may call it.",
    Assistant.VISIBLE: "An assistant may call it, within its limits.",
    Assistant.VIEW: "An assistant may call it, within its limits.",
    Assistant.VIEW_ONLY: "Only an assistant has it.",
}


class _Type:
    """An annotation without its modules, and spelled alike by every release of Python."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def __repr__(self) -> str:
        if get_origin(self._kind) in (Union, UnionType):
            return " | ".join(repr(_Type(one)) for one in get_args(self._kind))
        written = self._kind if isinstance(self._kind, str) else inspect.formatannotation(self._kind)
        return re.sub(r"\b(?:[a-z_]+\.)+", "", written).replace("NoneType", "None")


def page() -> str:
    return "\n".join([HEADING, *_sections()])


def _sections() -> Iterator[str]:
    yield "## Opening\n"
    yield "".join(_method(f"Aldus.{name}", getattr(Aldus, name)) for name in _OPENING) + _method("Client", Client)
    listed = (one for one in OPERATIONS.values() if one.name not in _UNLISTED)
    for group, operations in groupby(sorted(listed, key=_group), _group):
        yield f"## `{f'aldus.{group}' if group else 'aldus'}`\n"
        yield "".join(map(_operation, operations))
    for maker, (kind, names) in _UNDECLARED.items():
        yield f"## `{maker}`\n"
        yield "".join(_method(name, getattr(kind, name)) for name in names.split())


def _group(operation: Operation) -> str:
    return operation.name.rpartition(".")[0]


def _operation(one: Operation) -> str:
    facts = []
    if route := one.route:
        address = route.address.replace(" ", " /v1")
        if route.when:
            name, value = route.when[0], str(route.when[1]).lower()
            address = address.replace(f"{{{name}}}", value) if name in address else f"{address}?{name}={value}"
        facts.append(f"Route: `{address}`.")
    if one.tools:
        facts.append(f"Tool{'s' * (len(one.tools) > 1)}: {', '.join(f'`{tool.name}`' for tool in one.tools)}.")
    if one.assistant in _FOR_ASSISTANTS:
        facts.append(_FOR_ASSISTANTS[one.assistant])
    if one.needs_memories:
        facts.append("It needs the scope `memory.read` for that.")
    if one.action:
        facts.append(f"An assistant may propose it as `{one.action.name}`, at {one.action.risk} risk.")
    return _entry(one.name.rpartition(".")[2], signature(one.name), function_of(one), " ".join(facts))


def _method(name: str, function: Callable[..., Any]) -> str:
    taken = inspect.signature(function)
    shown = [one for one in taken.parameters.values() if one.name not in ("self", "progress")]
    return _entry(name, taken.replace(parameters=shown), function)


def _entry(name: str, taken: inspect.Signature, function: Callable[..., Any], facts: str = "") -> str:
    parameters = [one.replace(annotation=_Type(one.annotation)) for one in taken.parameters.values()]
    written = taken.replace(parameters=parameters, return_annotation=_Type(taken.return_annotation))
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    return "\n  ".join(filter(None, [f"- `{name}{written}`", summary, facts])) + "\n"
