"""What command modules share: their Typer set-up, common parameters, and the parsing of a sentence.

In a command whose words are a sentence, no word is taken for an option, and no mistyped option for a word.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import excerpt

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Everything = Annotated[bool, typer.Option("--all", help="Leave nothing out, however long it gets.")]
Id = Annotated[str, typer.Argument(metavar="ID", show_default=False)]
_IDS = "Such as 3 5, 3,5 or 3-5, or words from one title."
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help=_IDS, show_default=False)]
OptionalIds = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help=_IDS, show_default=False)]
IdsAndWhen = Annotated[list[str], typer.Argument(metavar="ID... WHEN", show_default=False)]
_WHERE = "In place of ids: all that `aldus list FILTER` shows. Quote it, or give it again."
Where = Annotated[list[str] | None, typer.Option("--where", metavar="FILTER", help=_WHERE, show_default=False)]
IdOrWords = Annotated[list[str], typer.Argument(metavar="ID", help="Or words from its title.", show_default=False)]

# For a filter or a query, where "-phone" is a term. They have no short options, so none is picked out of it.
TERMS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_LONGEST_RANGE = 10_000

# Phones and macOS turn two hyphens into a dash.
_LIKE_AN_OPTION = re.compile(r"(-+|[–—－]+)([a-z][a-z_-]*)(=\S*|[.,;:!?。，]*)", re.IGNORECASE)
_QUOTE = "To keep it as a word, quote the whole text."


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


class SentenceCommand(TyperCommand):
    """Options count before the text or after it. `--` before the text makes all that follows text."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        params = self.get_params(ctx)
        known = {name: param for param in params if isinstance(param, TyperOption) for name in param.opts}
        ids = sum(not isinstance(param, TyperOption) and param.nargs == 1 for param in params)
        options: list[str] = []
        words: list[str] = []
        doubtful: list[str] = []
        after_text = None
        rest = iter(args)
        for arg in rest:
            name, has_text = arg.partition("=")[0], len(words) > ids
            if arg == "--" and not has_text:
                words += rest
            elif name in known and name != "-h":
                options.append(arg)
                if not known[name].is_flag and arg == name:
                    if (value := next(rest, None)) is None:
                        raise InvalidInput(f"Option {name} needs a value. {_QUOTE}")
                    options.append(value)
                after_text = after_text or (name if has_text else None)
            elif after_text:
                advice = "Put it before or after the text; or, if it is one of your words, quote the whole text."
                raise InvalidInput(f"{after_text} is an option, and stands in the middle of the text. {advice}")
            else:
                words.append(arg)
                doubtful.append(arg)
        if doubtful[ids:] == ["-h"]:
            return super().parse_args(ctx, ["--help"])
        is_quoted = any(" " in word for word in words)
        for word in doubtful:
            _refuse_if_mistyped(word, list(known), is_quoted)
        return super().parse_args(ctx, [*options, "--", *words])


def _refuse_if_mistyped(word: str, known: list[str], is_quoted: bool) -> None:
    """Beside a quoted text, any --word was meant as an option."""
    if not (found := _LIKE_AN_OPTION.fullmatch(word)):
        return
    typed = found[2].lower()
    # Even where there is no such option, whoever types it must not believe that the text is private.
    names = [name.removeprefix("--") for name in (*known, "--private") if name.startswith("--")]
    begun = [name for name in names if len(typed) > 2 and name.startswith(typed)]
    near = next((f"--{name}" for name in begun or get_close_matches(typed, names, 1, 0.75)), None)
    if near in known:
        raise InvalidInput(f"There is no option {word}. Did you mean {near}? {_QUOTE}")
    if near:
        raise InvalidInput(
            f"There is no option {word} here. `aldus edit ID --private` makes a record private. {_QUOTE}"
        )
    if is_quoted and found[1] == "--":
        raise InvalidInput(f"There is no option {word}. {_QUOTE}")
