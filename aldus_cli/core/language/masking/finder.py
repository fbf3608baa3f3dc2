import re
from collections.abc import Iterable

from aldus_cli.core.language.masking.known import Known
from aldus_cli.core.language.masking.names import names_in
from aldus_cli.core.language.masking.spans import LEVELS, Name, Span, matches, merged

_PATTERNS = {
    "email": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "url": re.compile(r"https?://\S+"),
    "phone": re.compile(r"\+?\b\d{3}[ -]?\d{3}[ -]?\d{4,10}\b"),
    "money": re.compile(r"[$€£]\d+(?:[,.]\d+)*k?"),
}


class Finder:
    def __init__(self, level: int, known: Iterable[Name]) -> None:
        self._level, self._known = level, Known()
        for name in known:
            self._known.add(name)

    def notice(self, text: str) -> None:
        for name in names_in(text):
            self._known.add(name)

    def spans(self, text: str) -> list[Span]:
        self.notice(text)
        found = [span for type, pattern in _PATTERNS.items() for span in matches(pattern, text, type)]
        return merged(span for span in [*found, *self._known.spans(text)] if LEVELS[span.type] <= self._level)
