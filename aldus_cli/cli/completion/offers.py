"""`aldus --complete SHELL …`: from a half-typed line to what may come next.

The line is read as a shell would read it, without expanding anything. The answer is its kind, then an offer a line.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from aldus_cli.cli import output
from aldus_cli.cli.completion import parameters, sources
from aldus_cli.cli.completion.sources import Offer, Request
from aldus_cli.cli.main import group
from aldus_cli.model.text import excerpt
from aldus_cli.wording.text import visible

MOST = 60

# The values of COMP_TYPE for which readline lists the offers, and never inserts one of several whole.
_LISTING = [str(ord(key)) for key in "?!@"]
_LONGEST_TITLE = 64


class Typed(NamedTuple):
    words: list[str]  # the last is the one being typed, and may be empty
    quote: str  # the quote that is still open, if any


def split(line: str) -> Typed:
    words: list[str] = []
    word, quote, is_begun = "", "", False
    characters = iter(line)
    for character in characters:
        if character.isspace() and character.isascii() and not quote:
            words += [word] if is_begun else []
            word, is_begun = "", False
            continue
        is_begun = True
        if character == "\\" and quote != "'":
            escaped = next(characters, "")
            word += f"\\{escaped}" if quote and escaped not in '$`"\\' else escaped
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        else:
            word += character
    return Typed([*words, word], quote)


def for_bash(text: str, quote: str) -> str:
    """Readline puts an offer into the line as it is, after any quote that is open."""
    if quote == "'":
        return text.replace("'", "'\\''")
    if quote == '"':
        return re.sub(r'[$`"\\]', r"\\\g<0>", text).replace("!", '"\\!"')
    return re.sub(r"[^\w@%+=:,./\x80-\U0010ffff-]", r"\\\g<0>", text)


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

    def fall_through(self, word: str) -> None:
        """A group such as `time` hands a word that is none of its commands to its default one."""
        default = getattr(self.command, "default_command", None)
        if default and word not in self.command.commands:
            self.advance(default)

    def advance(self, word: str) -> None:
        self.fall_through(word)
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
        return next((one for position, one in found if position == len(self.arguments) or _takes_many(one)), None)


def _takes_many(argument: Any) -> bool:
    """One id may be given as several words, which are not completed."""
    return argument.nargs == -1 and argument.metavar not in ("ID", "[ID]")


def offers(before: list[str], word: str) -> Offers:
    """`before` are the words between `aldus` and the one being typed."""
    place = _Place(group())
    for earlier in before:
        place.advance(earlier)
    if word.startswith(("-", "+")):
        place.fall_through(word)
    if place.pending:
        return _values(place, place.pending, word)
    if place.takes_options and word.startswith("-"):
        name, equals, value = word.partition("=")
        return _values(place, place.option(name), value, f"{name}=") if equals else _matching(_flags(place), word)
    if place.is_group:
        return _matching([] if place.arguments else _commands(place.command, word), word)
    return _values(place, place.argument(), word)


def _values(place: _Place, parameter: Any, word: str, head: str = "") -> Offers:
    source = parameters.source_for(place.path, parameter, place.arguments) if parameter else sources.nothing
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


def answer(arguments: list[str]) -> int:
    # A message would land in the middle of the line that is being typed.
    with suppress(Exception, KeyboardInterrupt):
        shell, *words = arguments
        lines = _for_bash(*words) if shell == "bash" else _described(words[:-1], words[-1])
        output.write("".join(f"{line}\n" for line in lines))
    return 0


def _described(before: list[str], typed: str) -> list[str]:
    kind, found = offers(before, split(typed).words[-1])
    return [kind, *(f"{value}\t{_shown(about)}" if about else value for value, about in found)]


def _for_bash(line: str, replaced: str, mode: str) -> list[str]:
    """Readline replaces only the end of a word, from its last colon, equals sign or open quote."""
    _, *before, word = split(line).words
    kind, found = offers(before, word)
    kept = split(line.removesuffix(replaced))
    ends = [(value[len(kept.words[-1]) :], about) for value, about in found]
    quoted = [(for_bash(end, kept.quote), about) for end, about in ends]
    if mode not in _LISTING or len(quoted) < 2:
        return [kind, *(end for end, _ in quoted)]
    width = max(len(end) for end, _ in quoted)
    return [kind, *(f"{end:<{width}}  {_shown(about)}" if about else end for end, about in quoted)]


def _shown(about: str) -> str:
    return visible(excerpt(about, _LONGEST_TITLE))
