"""What the command modules share: their Typer set-up and common parameters."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import excerpt

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Id = Annotated[str, typer.Argument(metavar="ID", show_default=False)]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Such as 3 5, 3,5 or 3-5.", show_default=False)]

# For a filter or a query, where "-phone" is a term. They have no short options, so none is picked out of it.
TERMS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_LONGEST_RANGE = 10_000


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def family(**options: Any) -> typer.Typer:
    # Plain help: Rich's costs more to import than a command takes to run.
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **options,
    )


def one_id(word: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,30}", word.strip()):
        raise InvalidInput(f"“{excerpt(word)}” is not an id. Ids are the numbers that `aldus list` shows.")
    return int(word.strip().lstrip("#"))


def ids(words: Iterable[str]) -> list[int]:
    numbers: list[int] = []
    for word in words:
        for item in word.strip(",").split(","):
            ends = item.split("-") if re.fullmatch(r"[0-9]+-[0-9]+", item) else [item]
            first, last = one_id(ends[0]), one_id(ends[-1])
            if not 0 <= last - first < _LONGEST_RANGE:
                raise InvalidInput(f"A range of ids runs upwards and holds at most {_LONGEST_RANGE}; {item} does not.")
            numbers += range(first, last + 1)
    return numbers
