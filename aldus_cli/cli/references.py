"""Arguments that name records, by their ids or by words from a title."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from aldus_cli.cli import output
from aldus_cli.cli.arguments import ids, one_id
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.times import MONTHS

if TYPE_CHECKING:
    from aldus_cli.app import Aldus
    from aldus_cli.features.records.references import Among
    from aldus_cli.text.voice import Voice

_IDS = re.compile(r"\s*[#0-9,-]*[0-9][#0-9,-]*\s*")
_LINKS = ("to", "until", "till", "到")
_UNITS = "am pm a.m. p.m. o'clock of min mins minute hour day week month year working business".split()
_MOST_WORDS, _LONGEST_TIME = 40, 6
# The apostrophe of "mum's" opens no quote.
_QUOTED = re.compile(r""""([^"]*)"|(?<!\w)'([^']*)'""")
_TERM = re.compile(r"""(?:"[^"]*"|(?<!\w)'[^']*'|\S)+""")


def are_ids(words: Sequence[str]) -> bool:
    """One word that is no number makes them all a title's, as in "2025 tax return"."""
    return all(_IDS.fullmatch(word) for word in words)


def named(aldus: "Aldus", words: Sequence[str], among: "Among" = "open") -> list[int]:
    """Any number of ids, or the one record that the words name."""
    return ids(words) if are_ids(words) else [aldus.records.named(" ".join(words), among=among).id or 0]


def terms_of(
    aldus: "Aldus", where: Sequence[str] | None, words: Sequence[str] | None = None, command: str = ""
) -> list[str] | None:
    """The filter of `--where`, or None if the command is to act on the `words`. It takes one or the other."""
    if where and words:
        raise InvalidInput("Give ids or --where, not both. Quote a filter of several words: --where '+house -phone'")
    if not where and words is not None and not words:
        raise InvalidInput(f"Give an id, words from a title, or --where FILTER. See `aldus {command} --help`.")
    if not where:
        return None
    left, terms = [_QUOTED.sub(r"\1\2", word) for text in where for word in _TERM.findall(text)], []
    while left:
        # As in "due:next friday", a time may run on.
        size, (key, _, value) = 1, left[0].partition(":")
        if key.lstrip("-").split(".")[0] in ("due", "from", "to", "on"):
            sizes = range(min(len(left), _LONGEST_TIME), 1, -1)
            size = next((n for n in sizes if _is_time(aldus, [value, *left[1:n]])), 1)
        terms.append(" ".join(left[:size]))
        del left[:size]
    return terms


def tell_count(where: Sequence[str] | None, changed: Sequence[object], say: "Voice") -> None:
    if where:
        count = say.count(len(changed), "{n} commitment", "{n} commitments")
        output.notice(say("The filter matched {count}. `aldus undo` takes it all back.", count=count))


def _is_time(aldus: "Aldus", words: Sequence[str]) -> bool:
    is_plain = not any(word.lower() in ("or", "and") or re.match(r"[-+#@(]|[a-z.]+:", word) for word in words[1:])
    return is_plain and _is_read(aldus.deferring.period, " ".join(words))


def one_named(aldus: "Aldus", words: str | Sequence[str], among: "Among" = "open") -> int:
    words = [words] if isinstance(words, str) else words
    if are_ids(words) and len(words) > 1:
        raise InvalidInput("This takes one id at a time.")
    return one_id(words[0]) if are_ids(words) else named(aldus, words, among)[0]


def named_and_rest(
    aldus: "Aldus", words: Sequence[str], read: Callable[[str], object] | None = None, among: "Among" = "open"
) -> tuple[list[int], str]:
    """Ids or a title's words, and then the longest ending that `read` takes without `InvalidInput`: by default, a time.

    In "4 15 march" and "4 3 pm" the last number belongs to the time, and in "4 15 friday" it does not.
    """
    if len(words) < 2:
        raise InvalidInput("Give an id or words, and then a time, such as: 41 friday 3pm")
    starts = [at for at in range(1, min(len(words), _MOST_WORDS)) if not _is_lone_number(words[at : at + 2])]
    if are_ids(words[:1]) and (first := next((at for at in range(1, len(words)) if not _is_id(words[at:])), 0)):
        starts = [first, *(at for at in starts if at > first)]
    for at in starts:
        rest = when_of(words[at:])
        if _is_read(read or (lambda when: when.lower() == "none" or aldus.deferring.period(when)), rest):
            return named(aldus, words[:at], among), rest
    # No ending can be read, and the command says why of the likeliest.
    at = starts[0] if are_ids(words[:1]) else len(words) - 1
    if not are_ids(words[:1]):
        (read or aldus.deferring.period)(words[-1])
    return named(aldus, words[:at], among), " ".join(words[at:])


def when_of(words: Sequence[str]) -> str:
    return " ".join(words[1:] if words[0].lower() in _LINKS and words[1:] else words)


def _is_read(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except InvalidInput:
        return False
    return True


def _is_id(words: Sequence[str]) -> bool:
    return len(words) > 1 and bool(re.fullmatch(r"[0-9,]+(-[0-9]+)?", words[0])) and not _takes_a_number(words[1])


def _is_lone_number(words: Sequence[str]) -> bool:
    return words[0].isdigit() and _is_id(words)


def _takes_a_number(word: str) -> bool:
    is_month = any(word.lower().startswith(month[:3]) for month in MONTHS)
    return is_month or word.lower() in _UNITS or word.lower().removesuffix("s") in _UNITS
