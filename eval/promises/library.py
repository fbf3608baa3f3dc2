"""The Python API: the package's names, and all that can be reached from them by a documented name."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args, get_type_hints

import aldus_cli
from aldus_cli.servers.wire import RECORDS
from eval.harness import bench
from eval.promises.pin import Item, need

DOCS = Path(__file__).parents[2] / "docs"


def items(pinned: set[Item]) -> Iterator[Item]:
    """A name that is pinned stays public even if the docs stop mentioning it."""
    code = re.findall(
        r"```python.*?```|`[^`\n]+`", " ".join(page.read_text("utf-8") for page in DOCS.glob("*.md")), re.S
    )
    owners = [item[0] for item in pinned if item[0].startswith("python ")]
    walk = _Walk({"__enter__", "__exit__", "close", *re.findall(r"\b[a-z]\w*", " ".join([*code, *owners]))})
    for name in aldus_cli.__all__:
        yield "python aldus_cli", name
        if issubclass(kind := getattr(aldus_cli, name), Exception):
            yield f"python {name}", "exit_code", str(kind.exit_code)
            yield from ((f"python {name}", "is a", base.__name__) for base in kind.__mro__[1:-2])
    yield from _parameters("python Client()", aldus_cli.Client)
    # Nothing is sent: a client connects at its first call.
    with bench() as opened, aldus_cli.Client("http://aldus.invalid", "unused") as client:
        roots = {"Aldus": opened.aldus, "Agent": opened.aldus.acting_as("assistant"), "Client": client}
        walk.seen |= {type(root) for root in roots.values()}
        for name, root in roots.items():
            yield from walk.service(name, type(root), vars(root))
    for kind in RECORDS.values():
        yield from walk.result(kind)


class _Walk:
    def __init__(self, public: set[str]) -> None:
        self.public, self.seen = public, set[type]()

    def service(self, path: str, kind: type, attributes: dict[str, Any] | None = None) -> Iterator[Item]:
        for name in sorted(self.public & {*dir(kind), *(attributes or ())}):
            member = inspect.getattr_static(kind, name, None)
            if isinstance(member, cached_property):
                yield from self.service(f"{path}.{name}", _hints(member.func)["return"])
            elif attributes and name in attributes:
                yield from self.service(f"{path}.{name}", type(attributes[name]))
            elif isinstance(member, property):
                yield (f"python {path}.{name}",)
            elif inspect.isroutine(member):
                yield from self._method(f"python {path}.{name}()", getattr(kind, name))

    def result(self, kind: Any) -> Iterator[Item]:
        if kind in self.seen or not kind.__module__.startswith("aldus_cli"):
            return
        self.seen.add(kind)
        owner = f"python {kind.__name__}"
        if issubclass(kind, Enum):
            yield from ((owner, member.name, str(member.value)) for member in kind)
        elif is_dataclass(kind) or hasattr(kind, "_fields"):
            names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
            hints = get_type_hints(kind, _namespace(kind.__module__))
            for name in (name for name in names if not name.startswith("_")):
                yield from self._typed(owner, name, hints[name])
            extras = self.public & set(dir(kind)) - set(dir(tuple))
            yield from ((owner, name) for name in extras)
        else:
            yield from self.service(kind.__name__, kind)

    def _method(self, owner: str, function: Any) -> Iterator[Item]:
        yield from _parameters(owner, function)
        if classes := list(_classes(_hints(function).get("return"))):
            yield from self._typed(owner, "returns", *classes)

    def _typed(self, owner: str, name: str, *hints: Any) -> Iterator[Item]:
        yield owner, name
        for kind in (kind for hint in hints for kind in _classes(hint)):
            yield owner, name, kind.__name__
            yield from self.result(kind)


def _parameters(owner: str, function: Any) -> Iterator[Item]:
    yield (owner,)
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(given, 1):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            yield owner, f"* from position {place}" if one.kind is one.VAR_POSITIONAL else "**"
            continue
        yield owner, one.name, need(one.default is one.empty)
        if one.kind is not one.KEYWORD_ONLY:
            yield owner, one.name, f"position {place}"


def _classes(hint: Any) -> Iterator[type]:
    """Those of Aldus's own that a hint names."""
    for argument in get_args(hint):
        yield from _classes(argument)
    if isinstance(hint, type) and hint.__module__.startswith("aldus_cli"):
        yield hint


def _hints(function: Any) -> dict[str, Any]:
    return get_type_hints(function, _namespace(function.__module__))


@cache
def _namespace(module: str) -> dict[str, Any]:
    """With the names that the module imports only for the type checker."""
    names = dict(vars(sys.modules[module]))
    for statement in ast.parse(inspect.getsource(sys.modules[module])).body if "TYPE_CHECKING" in names else ():
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            exec(compile(ast.Module(statement.body, []), module, "exec"), names)
    return names
