"""Swaps names, numbers and addresses for placeholders, and back. It goes by rules, so it can miss.

The rules run in order, each blind to what an earlier one took.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from aldus_cli.model.results import Result
from aldus_cli.text.credentials import holds_secret
from aldus_cli.text.masking import addresses, codes, numbers
from aldus_cli.text.masking.names import Known, Trust, guesses, names_in
from aldus_cli.text.masking.spans import HAN, LEVELS, Name, Span, blanked, matches, merged

_HANDLE = re.compile(rf"(?<![^\W{HAN}])@[^\W\d{HAN}](?:[^\W{HAN}]|[.-](?=\w)){{0,60}}")
_PROJECT = re.compile(r"(?:(?<![!-')-~])\+|\bpro(?:ject)?:)(?P<it>[^\W\d_][\w-]{0,99})")
# Full-width and typographic forms, one character for one. Chinese punctuation stays, since it parts words.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，：；！？"} | str.maketrans(
    "\xa0\u2009\u202f\u3000\t‐‑–−", "     ----"
)

# Text that only looks like a placeholder gets one of this type, so that each in an answer has one meaning.
_LITERAL = "text"
_LABELS = "|".join([*LEVELS, "organization", _LITERAL])
_PLACEHOLDER = re.compile(
    rf"[\[【] ?({_LABELS})(?:\\?_|[ -])?(\d+) ?[\]】]|(?<![a-z0-9])({_LABELS})\\?_(\d+)(?![a-z0-9])",
    re.IGNORECASE | re.ASCII,
)
_CASE_MATTERS = frozenset({"url", "code", "secret", _LITERAL})

__all__ = ["Masker", "Name", "Replaced", "holds_secret", "names_in"]


class Finder:
    def __init__(self, level: int, known: Iterable[Name]) -> None:
        self._level = level
        self._known = Known()
        self._found: dict[str, list[Span]] = {}
        self._unknown: dict[str, list[Span]] = {}
        for name in known if level >= LEVELS["person"] else ():
            self._known.add(name)

    def notice(self, text: str) -> None:
        if text not in self._found:
            shaped, self._unknown[text] = self._shaped(text)
            named = self._named(blanked(text, shaped)) if self._level >= LEVELS["person"] else []
            self._found[text] = shaped + named

    def spans(self, text: str) -> list[Span]:
        self.notice(text)
        found = [*self._found[text], *self._known.spans(text), *self._unknown[text]]
        return merged(span for span in found if LEVELS[span.type] <= self._level)

    def _shaped(self, text: str) -> tuple[list[Span], list[Span]]:
        """What has a shape that names it, and what is only not known to be harmless, which a name may yet claim."""
        links, narrow = list(addresses.web(text)), text.translate(_NARROW)
        rest = blanked(text, links)
        found = [*links, *numbers.money(rest), *matches(_HANDLE, rest, "person"), *addresses.streets(rest)]
        # "P@ssw0rd#1" begins like an email address with no dot.
        plain = blanked(narrow, (link for link in links if re.search("[.:]", text[link.start : link.end])))
        doubtful = blanked(plain, [*numbers.harmless(plain), *numbers.with_currency(rest)])
        return [*found, *numbers.spans(doubtful)], [*codes.spans(plain, doubtful), *codes.passwords(narrow)]

    def _named(self, text: str) -> list[Span]:
        marks = list(matches(_PROJECT, text, "project"))
        found = [(mark, Trust.CALL) for mark in marks] + list(guesses(blanked(text, marks)))
        for (start, end, type), trust in found:
            if trust >= Trust.CALL:
                self._known.add(Name(type, text[start:end]), guessed=True)
        return [span._replace(type=self._known.type_of(text[span.start : span.end]) or span.type) for span, _ in found]


@dataclass(frozen=True)
class Replaced(Result):
    type: str
    value: str
    placeholder: str


class _Swap(NamedTuple):
    start: int  # in the masked text
    end: int
    original_end: int


class _Masked(NamedTuple):
    text: str
    swaps: list[_Swap]

    def place(self, position: int) -> int | None:
        """The same place in the original. The inside of a placeholder has none."""
        count = bisect_right(self.swaps, position - 1, key=lambda swap: swap.start)
        if not count:
            return position
        swap = self.swaps[count - 1]
        return swap.original_end + position - swap.end if position >= swap.end else None


class Masker:
    """Serves one call to a model: within it, a value keeps its placeholder."""

    def __init__(self, level: int, known: Iterable[Name] = ()) -> None:
        self.replaced: list[Replaced] = []
        self._finder = Finder(level, known) if level else None
        self._placeholders: dict[tuple[str, str], str] = {}
        self._values: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._masked: dict[str, list[_Masked]] = {}

    def notice(self, text: str) -> None:
        """Learns the names in one piece of a request, to mask them in every piece."""
        if self._finder:
            self._finder.notice(text)

    def mask(self, text: str) -> str:
        spans = _with_literals(text, self._finder.spans(text)) if self._finder else ()
        masked = self._swapped(text, spans)
        if masked not in self._masked.setdefault(text, []):
            self._masked[text].append(masked)
        return masked.text

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._values.get(_canonical(match), match[0]), text)

    def spelled(self, masked_quote: str, original: str) -> tuple[int, int] | None:
        """The first span of a text, masked earlier, whose masked form is exactly the quote."""
        for masked in self._masked.get(original, ()):
            position = masked.text.find(masked_quote) if masked_quote else -1
            while position >= 0:
                start, end = masked.place(position), masked.place(position + len(masked_quote))
                if start is not None and end is not None:
                    return start, end
                position = masked.text.find(masked_quote, position + 1)
        return None

    def _swapped(self, text: str, spans: Iterable[Span]) -> _Masked:
        pieces, swaps, position, length = [], [], 0, 0
        for start, end, type in spans:
            placeholder = self._placeholder(type, text[start:end])
            pieces += [text[position:start], placeholder]
            length += start - position + len(placeholder)
            swaps.append(_Swap(length - len(placeholder), length, end))
            position = end
        return _Masked("".join(pieces) + text[position:], swaps)

    def _placeholder(self, type: str, value: str) -> str:
        key = (type, value) if type in _CASE_MATTERS else ("", value.lower())
        if key not in self._placeholders:
            self._counts[type] += 1
            placeholder = self._placeholders[key] = f"[{type.upper()}_{self._counts[type]}]"
            self._values[placeholder] = value
            self.replaced.append(Replaced(type, value, placeholder))
        return self._placeholders[key]


def _canonical(match: re.Match[str]) -> str:
    return f"[{(match[1] or match[3]).upper().replace('Z', 'S')}_{match[2] or match[4]}]"


def _with_literals(text: str, spans: list[Span]) -> Iterator[Span]:
    position = 0
    for span in [*spans, None]:
        for match in _PLACEHOLDER.finditer(text[position : span.start if span else None]):
            yield Span(position + match.start(), position + match.end(), _LITERAL)
        if span:
            yield span
            position = span.end
