"""From the words on a line to what may come next."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from aldus_cli.cli.completing import sources, table
from aldus_cli.cli.completing.sources import Offer, Request
from aldus_cli.cli.main import group

MOST = 60


class Offers(NamedTuple):
    kind: Literal["words", "stems", "files", "folders"]  # a stem, such as "tag:", takes no space after it
    found: list[Offer]


@dataclass
class _Place:
    command: Any
    path: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    pending: Any = None  # the option whose value comes next
    takes_options: bool = True

    def advance(self, word: str) -> None:
        if self.pending:
            self.pending = None
        elif word == "--" and self.takes_options:
            self.takes_options = False
        elif self.takes_options and (option := self.option(word.partition("=")[0])):
            self.pending = None if option.is_flag or "=" in word else option
        elif self.is_group and not self.arguments and (child := self.command.get_command(None, word)):
            self.command, self.path = child, [*self.path, word]
        else:
            self.arguments.append(word)

    @property
    def is_group(self) -> bool:
        return hasattr(self.command, "list_commands")

    def parameters(self, kind: str) -> list[Any]:
        return [one for one in self.command.params if one.param_type_name == kind]

    def option(self, name: str) -> Any:
        return next((one for one in self.parameters("option") if name in (*one.opts, *one.secondary_opts)), None)

    def argument(self) -> Any:
        found = enumerate(self.parameters("argument"))
        return next((one for position, one in found if position == len(self.arguments) or one.nargs == -1), None)


def offers(before: list[str], word: str) -> Offers:
    """`before` are the words between `aldus` and the one being typed."""
    place = _Place(group())
    for earlier in before:
        place.advance(earlier)
    if place.pending:
        return _values(place, place.pending, word)
    if place.takes_options and word.startswith("-"):
        name, equals, value = word.partition("=")
        return _values(place, place.option(name), value, f"{name}=") if equals else _matching(_flags(place), word)
    if place.is_group:
        return _matching([] if place.arguments else _commands(place.command, word), word)
    return _values(place, place.argument(), word)


def _values(place: _Place, parameter: Any, word: str, head: str = "") -> Offers:
    source = table.source_for(place.path, parameter, place.arguments) if parameter else sources.nothing
    if source in (sources.files, sources.folders):
        return Offers("files" if source is sources.files else "folders", [])
    found = source(Request(word, place.arguments, parameter))
    return _matching(((head + value, about) for value, about in found), head + word)


def _flags(place: _Place) -> list[Offer]:
    options = (one for one in place.parameters("option") if not one.hidden)
    named = [(name, one.help or "") for one in options for name in (*one.opts, *one.secondary_opts)]
    return [*named, ("--help", "Show how it is used.")]


def _commands(parent: Any, word: str) -> list[Offer]:
    # Only those that match, since each one's module has to be loaded for its help.
    found = ((name, parent.get_command(None, name)) for name in parent.list_commands(None) if name.startswith(word))
    return [(name, command.get_short_help_str(60)) for name, command in found if command and not command.hidden]


def _matching(offered: Iterable[Offer], word: str) -> Offers:
    # A word with a control character in it cannot be put on a line safely.
    usable = [offer for offer in dict(offered).items() if offer[0].isprintable()]
    found = [offer for offer in usable if offer[0].startswith(word)]
    found = found or [offer for offer in usable if offer[0].lower().startswith(word.lower())]
    are_stems = bool(found) and all(value.endswith((":", ".")) and " " not in value for value, _ in found)
    return Offers("stems" if are_stems else "words", _capped(found))


def _capped(found: list[Offer]) -> list[Offer]:
    """A shell inserts what all offers begin with, so the two that differ most stand in for those left out."""
    if len(found) <= MOST:
        return found
    return list(dict.fromkeys([*found[: MOST - 2], min(found), max(found)]))
