"""Commands that can run before Typer loads, which would take a sixth of their time.

Each is declared once, as a function. A plain command line is matched to it here. Help, a mistake and any
spelling in doubt are left to Typer, which `family.from_quick` builds from the same function.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

F = TypeVar("F", bound=Callable[..., None])
Takes = Literal["sentence", "terms"] | None

MODULES = {
    "capture": "capture",
    "add": "capture",
    "today": "day",
    "now": "day",
    "plan": "day",
    "list": "listing",
    "search": "search",
}


class Flag(NamedTuple):
    """An option. A `bool` takes no value, a list may be given again, and an `int` is at least 1."""

    name: str
    metavar: str | None
    help: str


class Words(NamedTuple):
    metavar: str


Json = Annotated[bool, Flag("--json", None, "Print one JSON value.")]


class Command(NamedTuple):
    function: Callable[..., None]
    takes: Takes
    short_help: str | None

    def parameters(self) -> Iterator[tuple[str, Any, Flag | Words]]:
        for name, annotation in self.function.__annotations__.items():
            if name != "return":
                kind, mark = get_args(annotation)
                yield name, kind, mark


class Commands(dict[str, Command]):
    def add(self, name: str, *, takes: Takes = None, short_help: str | None = None) -> Callable[[F], F]:
        def register(function: F) -> F:
            self[name] = Command(function, takes, short_help)
            return function

        return register


def run(arguments: list[str]) -> bool:
    """False if this line is Typer's to read."""
    if not arguments or arguments[0] not in MODULES:
        return False
    command = import_module(f"aldus_cli.cli.{MODULES[arguments[0]]}").commands[arguments[0]]
    if (values := parsed(command, arguments[1:])) is None:
        return False
    command.function(**values)
    return True


def parsed(command: Command, arguments: list[str]) -> dict[str, Any] | None:
    flags = {mark.name: (name, kind) for name, kind, mark in command.parameters() if isinstance(mark, Flag)}
    words = next((name for name, _, mark in command.parameters() if isinstance(mark, Words)), None)
    values: dict[str, Any] = {}
    rest, has_ended = iter(arguments), False
    for word in rest:
        if words and not has_ended and (word == "-" or not word.startswith(("-", "–", "—", "－"))):
            values.setdefault(words, []).append(word)
            continue
        if word not in flags:
            return None
        (name, kind), has_ended = flags[word], words in values
        if kind is bool:
            values[name] = True
        elif (given := next(rest, "-")).startswith("-"):
            return None
        elif kind == list[str] | None:
            values.setdefault(name, []).append(given)
        elif kind in (str, str | None):
            values[name] = given
        elif kind in (int, int | None) and given.isdecimal() and len(given) < 10 and int(given):
            values[name] = int(given)
        else:
            return None
    return values
