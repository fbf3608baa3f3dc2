"""`aldus --complete SHELL …`, as the scripts call it. It prints the kind of answer, then an offer a line."""

from contextlib import suppress

from aldus_cli.cli import output
from aldus_cli.cli.completing import quoting
from aldus_cli.cli.completing.offering import offers
from aldus_cli.model.text import excerpt
from aldus_cli.wording.text import visible

# The values of COMP_TYPE for which readline lists the offers, and never inserts one of several whole.
_LISTING = [str(ord(key)) for key in "?!@"]
_LONGEST_TITLE = 64


def answer(arguments: list[str]) -> int:
    # A message would land in the middle of the line that is being typed.
    with suppress(Exception, KeyboardInterrupt):
        shell, *words = arguments
        lines = _for_bash(*words) if shell == "bash" else _described(words[:-1], words[-1])
        output.write("".join(f"{line}\n" for line in lines))
    return 0


def _described(before: list[str], typed: str) -> list[str]:
    kind, found = offers(before, quoting.split(typed).words[-1])
    return [kind, *(f"{value}\t{_shown(about)}" if about else value for value, about in found)]


def _for_bash(line: str, replaced: str, mode: str) -> list[str]:
    """Readline replaces only the end of a word, from its last colon, equals sign or open quote."""
    _, *before, word = quoting.split(line).words
    kind, found = offers(before, word)
    kept = quoting.split(line.removesuffix(replaced))
    ends = [(value[len(kept.words[-1]) :], about) for value, about in found]
    quoted = [(quoting.for_bash(end, kept.quote), about) for end, about in ends]
    if mode not in _LISTING or len(quoted) < 2:
        return [kind, *(end for end, _ in quoted)]
    width = max(len(end) for end, _ in quoted)
    return [kind, *(f"{end:<{width}}  {_shown(about)}" if about else end for end, about in quoted)]


def _shown(about: str) -> str:
    return visible(excerpt(about, _LONGEST_TITLE))
