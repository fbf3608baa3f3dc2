"""An operation's signature, calling it by name, and the shape that `Agent` and `Client` share with `Aldus`."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from operator import attrgetter
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from aldus_cli.app import Aldus
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.operations import OPERATIONS, Assistant, Call, Operation
from aldus_cli.model.text import excerpt

if TYPE_CHECKING:
    from aldus_cli.features.away import Away
    from aldus_cli.features.calendars.calendars import Calendars
    from aldus_cli.features.capture.capture import Inputs
    from aldus_cli.features.capture.inbox import Inbox
    from aldus_cli.features.commitments.deferrals import Deferring
    from aldus_cli.features.commitments.work import Work
    from aldus_cli.features.gate.approvals import Gate
    from aldus_cli.features.gate.trust import Trust
    from aldus_cli.features.llm.models import Models
    from aldus_cli.features.memory.memories import Memories
    from aldus_cli.features.people.people import People
    from aldus_cli.features.planner.pins import Pins
    from aldus_cli.features.planner.planner import Planner
    from aldus_cli.features.records.bulk import Where
    from aldus_cli.features.records.history import History
    from aldus_cli.features.records.projects import Projects
    from aldus_cli.features.records.records import Records
    from aldus_cli.features.records.timesheet import Timesheet
    from aldus_cli.features.steps import Steps
    from aldus_cli.operations import views

    P = ParamSpec("P")
    R = TypeVar("R")

    def _like(method: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate[Any, P], R]: ...


class Proxy:
    """It has some operations under the names that they have in `Aldus`, and takes their types from there."""

    if TYPE_CHECKING:
        capture, search, context = _like(Aldus.capture), _like(Aldus.search), _like(Aldus.context)
        today, now, propose = _like(Aldus.today), _like(Aldus.now), _like(views.propose)
        ask, redact, export = _like(Aldus.ask), _like(Aldus.redact), _like(Aldus.export)
        records: Records
        work: Work
        timesheet: Timesheet
        deferring: Deferring
        away: Away
        where: Where
        steps: Steps
        planner: Planner
        pins: Pins
        calendars: Calendars
        projects: Projects
        people: People
        inbox: Inbox
        inputs: Inputs
        memories: Memories
        gate: Gate
        trust: Trust
        history: History
        models: Models

    def _offer(self, name: str, method: Callable[..., Any], new_group: Callable[[], object] = SimpleNamespace) -> None:
        group, _, verb = name.rpartition(".")
        setattr(vars(self).setdefault(group, new_group()) if group else self, verb, method)


def perform(caller: Aldus | Proxy, call: Call) -> Any:
    """Every argument is given by name, and `*ids` as a list. The caller's own limits hold."""
    if call.operation not in OPERATIONS:
        raise InvalidInput(f"There is no operation “{excerpt(call.operation)}”.")
    method, named = attrgetter(call.operation)(caller), dict(call.arguments)
    taken, in_order = inspect.signature(method), list[Any]()
    for one in taken.parameters.values():
        if one.kind is one.VAR_POSITIONAL:
            in_order += named.pop(one.name, ())
        elif one.kind is one.POSITIONAL_OR_KEYWORD:
            if (value := named.pop(one.name, one.default)) is one.empty:
                raise InvalidInput(f"{call.operation} needs “{one.name}”.")
            in_order.append(value)
    try:
        taken.bind(*in_order, **named)
    except TypeError as error:
        raise InvalidInput(f"{call.operation} cannot take those arguments: {error}.") from None
    return method(*in_order, **named)


def function_of(operation: Operation) -> Callable[..., Any]:
    """The function that declares its arguments and result. Its first parameter is not the caller's to give."""
    if operation.assistant is Assistant.VIEW_ONLY:
        from aldus_cli.operations.views import VIEWS

        return VIEWS[operation.name]
    function: Callable[..., Any] = attrgetter(operation.name)(Aldus)
    return function


@cache
def signature(name: str) -> inspect.Signature:
    """What a caller in another process may give and will get, with real types for annotations."""
    operation = OPERATIONS[name]
    function = function_of(operation)
    mentioned = set(re.findall(r"\w+", str(function.__annotations__)))
    put_off = {
        known: getattr(import_module(module), original)
        for known, (module, original) in _typing_imports(function.__module__).items()
        if known in mentioned
    }
    whole = inspect.signature(function, eval_str=True, locals=put_off)
    return whole.replace(
        parameters=[one for one in [*whole.parameters.values()][1:] if one.name not in operation.local]
    )


@cache
def _typing_imports(module: str) -> dict[str, tuple[str, str]]:
    """What a module imports under `if TYPE_CHECKING`, to start quickly. Only its source says where that comes from."""
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {
        alias.asname or alias.name: (line.module, alias.name)
        for block in tree.body
        if isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING"
        for line in block.body
        if isinstance(line, ast.ImportFrom) and line.module
        for alias in line.names
    }
