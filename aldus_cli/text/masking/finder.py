"""Runs the rules in order, each blind to what an earlier one took."""

import re
from collections.abc import Iterable

from aldus_cli.text.masking import codes, harmless, money, numbers, passwords, streets, web
from aldus_cli.text.masking.known import Known
from aldus_cli.text.masking.names import Trust, guesses
from aldus_cli.text.masking.spans import HAN, LEVELS, Name, Span, blanked, matches, merged

_HANDLE = re.compile(rf"(?<![^\W{HAN}])@[^\W\d{HAN}](?:[^\W{HAN}]|[.-](?=\w)){{0,60}}")
_PROJECT = re.compile(r"(?:(?<![!-')-~])\+|\bpro(?:ject)?:)(?P<it>[^\W\d_][\w-]{0,99})")
# Full-width and typographic forms, one character for one. Chinese punctuation stays, since it parts words.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，：；！？"} | str.maketrans(
    "\xa0\u2009\u202f\u3000\t‐‑–−", "     ----"
)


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
        links, narrow = list(web.spans(text)), text.translate(_NARROW)
        rest = blanked(text, links)
        found = [*links, *money.spans(rest), *matches(_HANDLE, rest, "person"), *streets.spans(rest)]
        # "P@ssw0rd#1" begins like an email address with no dot.
        plain = blanked(narrow, (link for link in links if re.search("[.:]", text[link.start : link.end])))
        doubtful = blanked(plain, [*harmless.spans(plain), *money.with_currency(rest)])
        return [*found, *numbers.spans(doubtful)], [*codes.spans(plain, doubtful), *passwords.spans(narrow)]

    def _named(self, text: str) -> list[Span]:
        marks = list(matches(_PROJECT, text, "project"))
        found = [(mark, Trust.CALL) for mark in marks] + list(guesses(blanked(text, marks)))
        for (start, end, type), trust in found:
            if trust >= Trust.CALL:
                self._known.add(Name(type, text[start:end]), guessed=True)
        return [span._replace(type=self._known.type_of(text[span.start : span.end]) or span.type) for span, _ in found]
